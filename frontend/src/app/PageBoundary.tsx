import { Component, type ReactNode, Suspense } from "react";
import { Button, Empty, LinkButton, Loading, t } from "../ui";

/** Waits for a page's code, and catches its failure, as when the site was upgraded meanwhile. */
export class PageBoundary extends Component<{ children: ReactNode }, { failed: boolean }> {
  state = { failed: false };

  static getDerivedStateFromError = () => ({ failed: true });

  render() {
    if (!this.state.failed)
      return <Suspense fallback={<Loading />}>{this.props.children}</Suspense>;
    return (
      <div className="page">
        <Empty
          title={t("This page could not be shown", "无法显示此页面")}
          action={<Button onClick={() => location.reload()}>{t("Reload", "刷新")}</Button>}
        >
          {t(
            "Check the network, then reload. Your work is kept.",
            "请检查网络后刷新，您的工作不会丢失。",
          )}
        </Empty>
      </div>
    );
  }
}

export function NotFound() {
  return (
    <div className="page">
      <Empty
        title={t("There is no such page", "页面不存在")}
        action={<LinkButton href="/">{t("All projects", "全部项目")}</LinkButton>}
      >
        {t(
          "The address may be wrong, or the page is not for your role.",
          "地址可能有误，或您的角色无权查看。",
        )}
      </Empty>
    </div>
  );
}
