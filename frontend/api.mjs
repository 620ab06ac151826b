// Regenerates the API's TypeScript types from the Django site.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import openapiTS, { astToString } from "openapi-typescript";

const python = process.platform === "win32" ? "Scripts/python.exe" : "bin/python";
execFileSync(
  resolve("..", ".venv", python),
  ["../manage.py", "spectacular", "--format", "openapi-json", "--file", "openapi.json"],
  { stdio: "inherit" },
);
// A request field that has a default may be left out.
const types = await openapiTS(new URL("openapi.json", import.meta.url), {
  defaultNonNullable: false,
});
writeFileSync("src/api/schema.d.ts", astToString(types));
