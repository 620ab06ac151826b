import { useQuery } from "@tanstack/react-query";
import { Suspense } from "react";
import { Link, Redirect, Route, Switch } from "wouter";
import { api, ok } from "../api/client";
import { ErrorNote, Loading, t } from "../ui";
import { NotFound } from "./PageBoundary";
import { can, inProject, ProjectContext } from "./project";
import { groups, projectRoutes } from "./routes";
import { NavLink, Shell } from "./Shell";

export function ProjectShell({ id }: { id: number }) {
  const {
    data: project,
    error,
    refetch,
  } = useQuery({
    queryKey: ["project", id],
    queryFn: () => ok(api.GET("/api/projects/{project_id}", inProject({ id }))),
  });
  if (!project) {
    return (
      <Shell nav={<NavLink href="/projects">{t("Projects", "项目")}</NavLink>}>
        <div className="page">
          {error ? <ErrorNote error={error} retry={refetch} /> : <Loading />}
        </div>
      </Shell>
    );
  }
  const base = `/projects/${id}`;
  const routes = projectRoutes.filter((route) => can(project, route.role));
  const nav = Object.entries(groups).map(([group, title]) => {
    const entries = routes.filter((route) => route.group === group);
    return (
      entries.length > 0 && (
        <div key={group}>
          <h3>{title}</h3>
          {entries.map((route) => (
            <NavLink key={route.path} href={base + route.path}>
              {route.title}
              {route.badge && can(project, "manager") && (
                <Suspense>
                  <route.badge />
                </Suspense>
              )}
            </NavLink>
          ))}
        </div>
      )
    );
  });
  return (
    <ProjectContext value={project}>
      <Shell
        nav={
          <>
            <p className="sidebar-project">
              <Link href="/projects">{t("‹ Projects", "‹ 全部项目")}</Link>
              {project.name}
            </p>
            {nav}
          </>
        }
      >
        <Switch>
          {routes.map(({ path, page: Page }) => (
            <Route key={path} path={base + path}>
              <Page />
            </Route>
          ))}
          <Route path={base}>
            <Redirect to={`${base}/${can(project, "reviewer") ? "dashboard" : "label"}`} replace />
          </Route>
          <Route component={NotFound} />
        </Switch>
      </Shell>
    </ProjectContext>
  );
}
