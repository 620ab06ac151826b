import { defineConfig } from "vite";

export default defineConfig({
  base: "/static/",
  build: {
    outDir: "../annotator/bundle",
    emptyOutDir: true,
    // The last Chrome for Windows 7, which hospitals still run.
    target: "chrome109",
    // The content security policy admits no data: URLs.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    rolldownOptions: {
      // Libraries' "use client" lines mean nothing without server rendering.
      onwarn: (warning, warn) => warning.code !== "MODULE_LEVEL_DIRECTIVE" && warn(warning),
    },
  },
});
