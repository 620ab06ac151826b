import { lazy } from "react";
import { Redirect, Route, Switch } from "wouter";
import { OtherPersonPage } from "../accounts/OtherPersonPage";
import { SignInPage } from "../accounts/SignInPage";
import { windowUser } from "../api/client";
import { OutboxProvider } from "../outbox/OutboxProvider";
import { ErrorNote, Loading, t } from "../ui";
import { NotFound, PageBoundary } from "./PageBoundary";
import { ProjectShell } from "./ProjectShell";
import { NavLink, Shell, SignedOutShell } from "./Shell";
import { UserContext, useSession, useUser } from "./session";

const AccountPage = lazy(() => import("../accounts/AccountPage"));
const JoinPage = lazy(() => import("../accounts/JoinPage"));
const PeoplePage = lazy(() => import("../accounts/PeoplePage"));
const StatusPage = lazy(() => import("../accounts/StatusPage"));
const NewProjectPage = lazy(() => import("../projects/NewProjectPage"));
const OpenArchivePage = lazy(() => import("../curation/OpenArchivePage"));
const ProjectJobPage = lazy(() => import("../curation/ProjectJobPage"));
const ProjectsPage = lazy(() => import("../projects/ProjectsPage"));

function SitePages() {
  const { is_admin } = useUser();
  const nav = (
    <div>
      <NavLink href="/projects">{t("Projects", "项目")}</NavLink>
      {is_admin && <NavLink href="/people">{t("People", "人员")}</NavLink>}
      {is_admin && <NavLink href="/status">{t("Status", "运行状态")}</NavLink>}
    </div>
  );
  return (
    <Shell nav={nav}>
      <Switch>
        <Route path="/">
          <Redirect to="/projects" replace />
        </Route>
        <Route path="/projects" component={ProjectsPage} />
        <Route path="/account" component={AccountPage} />
        {is_admin && <Route path="/projects/new" component={NewProjectPage} />}
        {is_admin && <Route path="/projects/archive" component={OpenArchivePage} />}
        {is_admin && <Route path="/project-jobs/:job" component={ProjectJobPage} />}
        {is_admin && <Route path="/people" component={PeoplePage} />}
        {is_admin && <Route path="/status" component={StatusPage} />}
        <Route component={NotFound} />
      </Switch>
    </Shell>
  );
}

export function App() {
  const { data: session, error, refetch } = useSession();
  if (!session) {
    return error ? (
      <SignedOutShell>
        <ErrorNote error={error} retry={refetch} />
      </SignedOutShell>
    ) : (
      <Loading />
    );
  }
  const { user } = session;
  if (user && user.id !== windowUser.id) return <OtherPersonPage user={user} />;
  return (
    <PageBoundary>
      <Switch>
        <Route path="/join/:secret">
          {({ secret }) => <JoinPage secret={secret} user={user} />}
        </Route>
        <Route>
          {user ? (
            <UserContext key={user.id} value={user}>
              <OutboxProvider>
                <Switch>
                  <Route path={/^\/projects\/(?<project>\d+)(?:\/.*)?$/}>
                    {({ project }) => <ProjectShell key={project} id={Number(project)} />}
                  </Route>
                  <Route component={SitePages} />
                </Switch>
              </OutboxProvider>
            </UserContext>
          ) : (
            <SignInPage needsAdmin={session.needs_admin} />
          )}
        </Route>
      </Switch>
    </PageBoundary>
  );
}
