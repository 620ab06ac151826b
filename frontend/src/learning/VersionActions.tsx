import { api, ok } from "../api/client";
import { useProject } from "../app/project";
import { Badge, ConfirmButton, t } from "../ui";
import { atVersion, refreshLearning, type Version, versionName } from "./queries";

export function VersionState({ version }: { version: Version }) {
  if (version.is_served) return <Badge tone="good">{t("Served", "使用中")}</Badge>;
  if (!version.has_weights) return <span className="muted small">{t("Pruned", "已清理")}</span>;
  if (version.verdict === "undone") return <Badge>{t("Set aside", "已搁置")}</Badge>;
  if (version.served_at) return <Badge>{t("Replaced", "已替换")}</Badge>;
  return <Badge tone="warn">{t("Kept back", "未启用")}</Badge>;
}

export function ServeButton({ version, small }: { version: Version; small?: boolean }) {
  const project = useProject();
  const name = versionName(version);
  async function change(method: "PUT" | "DELETE") {
    const path = "/api/projects/{project_id}/models/{number}/served";
    const at = atVersion(project, version.number);
    await (method === "PUT" ? ok(api.PUT(path, at)) : ok(api.DELETE(path, at)));
    await refreshLearning(project);
  }
  if (!version.has_weights) return null;
  return version.is_served ? (
    <ConfirmButton
      small={small}
      question={t(`Stop serving ${name}?`, `停用 ${name}？`)}
      detail={t(
        "Its place stays empty until the next version is trained.",
        "在训练出下一个版本之前，此位置将空缺。",
      )}
      action={() => change("DELETE")}
    >
      {t("Stop serving", "停用")}
    </ConfirmButton>
  ) : (
    <ConfirmButton
      small={small}
      question={t(`Serve ${name}?`, `启用 ${name}？`)}
      detail={t(
        "Its suggestions replace the served version's. A later version takes over unless the held-out set shows it to be worse.",
        "将改用此版本给出建议。之后的新版本只要在留出集上未见变差，就会接替它。",
      )}
      action={() => change("PUT")}
    >
      {version.served_at ? t("Roll back", "回滚") : t("Serve", "启用")}
    </ConfirmButton>
  );
}
