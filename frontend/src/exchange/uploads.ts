import { api, ok, type Schemas } from "../api/client";
import { inProject } from "../app/project";
import { t } from "../ui";
import type { Tone } from "../ui/feedback";

export type Upload = Schemas["Upload"];
export type Summary = Schemas["ImportSummary"];
export type Choices = Schemas["ImportChoicesRequest"];
export type PickedFile = { file: File; path: string };

/** The server's limits. Checking them here spares a long upload that would be refused. */
const MAX_FILES = 10_000;
const MAX_BYTES = 2 ** 30;

export const STATES: Record<Upload["state"], [string, Tone?]> = {
  checking: [t("Checking", "检查中"), "warn"],
  checked: [t("Not imported yet", "尚未导入"), "warn"],
  importing: [t("Importing", "导入中"), "warn"],
  imported: [t("Imported", "已导入"), "good"],
  undoing: [t("Undoing", "撤销中"), "warn"],
  undone: [t("Undone", "已撤销")],
  stopped: [t("Stopped", "已中止"), "bad"],
};

export const isBusy = ({ state }: Upload) => ["checking", "importing", "undoing"].includes(state);

/** The readers that can be chosen. */
export const READERS = {
  text: t("Plain text", "纯文本"),
  table: "CSV / TSV",
  excel: "Excel",
  json: "JSON / JSONL",
  tags: "BIO / BMES / BIOES",
  yedda: "YEDDA",
  brat: "brat",
};

export const FORMATS: Record<string, string> = {
  ...READERS,
  jsonl: "JSONL",
  doccano: "doccano",
  prodigy: "Prodigy",
  cmeee: "CMeEE",
  diakg: "DiaKG",
  ccks: "CCKS",
  "label-studio": "Label Studio",
  "label-studio-min": "Label Studio JSON-MIN",
  "brat-config": t("brat configuration", "brat 配置"),
  "yedda-config": t("YEDDA keys", "YEDDA 快捷键配置"),
};

export const ENCODINGS: Record<string, string> = {
  "utf-8": "UTF-8",
  "utf-8-sig": "UTF-8 BOM",
  gb18030: "GBK / GB18030",
  big5hkscs: "Big5",
  "utf-16": "UTF-16",
  "utf-16-le": "UTF-16 LE",
  "utf-16-be": "UTF-16 BE",
  cp1252: "Windows-1252 / Latin-1",
};

export const SPLITS: Record<string, string> = {
  train: t("Train", "训练集"),
  dev: t("Dev", "验证集"),
  test: t("Test (held out)", "测试集（留出）"),
  none: t("None", "不指定"),
};

export async function sendFiles(project: { id: number }, picked: PickedFile[]) {
  const bytes = picked.reduce((sum, { file }) => sum + file.size, 0);
  if (picked.length === 0) throw new Error(t("There is no file in it.", "其中没有文件。"));
  if (picked.length > MAX_FILES || bytes > MAX_BYTES) {
    throw new Error(
      t(
        "One upload holds at most 10,000 files and 1 GB. Put many files into a zip, or upload in parts.",
        "一次最多上传 10,000 个文件、共 1 GB。文件很多时请打包成 zip，或分批上传。",
      ),
    );
  }
  const form = new FormData();
  for (const { file } of picked) form.append("files", file, "file");
  form.set("paths", JSON.stringify(picked.map(({ path }) => path)));
  form.set("choices", JSON.stringify({ create_labels: true }));
  form.set("preview", "true");
  return ok(
    api.POST("/api/projects/{project_id}/imports", {
      ...inProject(project),
      body: { files: [] },
      bodySerializer: () => form,
    }),
  );
}

/** The files of a drop, those in its folders too. */
export async function droppedFiles(transfer: DataTransfer): Promise<PickedFile[]> {
  // The items can be read only until the first `await`.
  const items = Array.from(transfer.items, (item) => ({
    entry: item.webkitGetAsEntry(),
    file: item.getAsFile(),
  }));
  const found = items.map(({ entry, file }) =>
    entry ? filesUnder(entry) : file ? [{ file, path: file.name }] : [],
  );
  return (await Promise.all(found)).flat();
}

async function filesUnder(entry: FileSystemEntry): Promise<PickedFile[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((done, failed) =>
      (entry as FileSystemFileEntry).file(done, failed),
    );
    return [{ file, path: entry.fullPath }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: PickedFile[] = [];
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((done, failed) =>
      reader.readEntries(done, failed),
    );
    if (some.length === 0) return found.sort((a, b) => (a.path < b.path ? -1 : 1));
    found.push(...(await Promise.all(some.map(filesUnder))).flat());
  }
}
