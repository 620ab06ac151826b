import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { api, ok } from "../api/client";
import { roleNames } from "../app/project";
import { useUser } from "../app/session";
import { Badge, Empty, LabelChip, LinkButton, Loaded, Page, t } from "../ui";
import "./projects.css";

const MAX_LABEL_CHIPS = 12;

export default function ProjectsPage() {
  const { is_admin } = useUser();
  const projects = useQuery({
    queryKey: ["projects"],
    queryFn: () => ok(api.GET("/api/projects")),
  });
  const create = is_admin && (
    <>
      <LinkButton href="/projects/archive">{t("Open an archive", "打开项目归档")}</LinkButton>
      <LinkButton kind="primary" href="/projects/new">
        {t("New project", "新建项目")}
      </LinkButton>
    </>
  );
  return (
    <Page title={t("Projects", "项目")} actions={Boolean(projects.data?.length) && create}>
      <Loaded query={projects}>
        {(rows) =>
          rows.length === 0 ? (
            <Empty title={t("No projects yet", "还没有项目")} action={create}>
              {is_admin
                ? t(
                    "A project is a set of labels, the text to label and the people who label it.",
                    "一个项目包含一组标签、待标注的文本和参与标注的人员。",
                  )
                : t(
                    "Ask a project's manager for an invitation link.",
                    "请向项目负责人索取邀请链接。",
                  )}
            </Empty>
          ) : (
            <div className="tiles">
              {rows.map((project) => (
                <Link key={project.id} href={`/projects/${project.id}`} className="card tile stack">
                  <div className="row">
                    <h2 className="grow">{project.name}</h2>
                    <Badge>{roleNames[project.role]}</Badge>
                  </div>
                  <div className="row chips muted small">
                    {project.labels.slice(0, MAX_LABEL_CHIPS).map((label) => (
                      <LabelChip key={label.id} label={label} />
                    ))}
                    {project.labels.length > MAX_LABEL_CHIPS &&
                      `+${project.labels.length - MAX_LABEL_CHIPS}`}
                  </div>
                </Link>
              ))}
            </div>
          )
        }
      </Loaded>
    </Page>
  );
}
