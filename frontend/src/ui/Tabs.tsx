import type { ReactNode } from "react";
import { useSearchParams } from "wouter";

interface Tab {
  id: string;
  title: ReactNode;
  content: ReactNode;
}

/** The open tab is kept in the address, as `?tab=id`, so it can be linked to and reloaded. */
export function Tabs({ tabs, param = "tab" }: { tabs: (Tab | false)[]; param?: string }) {
  const [search, setSearch] = useSearchParams();
  const shown = tabs.filter((tab) => tab !== false);
  const open = shown.find((tab) => tab.id === search.get(param)) ?? shown[0];
  return (
    <>
      <div className="tabs" role="tablist">
        {shown.map((tab) => (
          <button
            key={tab.id}
            type="button"
            role="tab"
            aria-selected={tab === open}
            onClick={() => setSearch({ ...Object.fromEntries(search), [param]: tab.id })}
          >
            {tab.title}
          </button>
        ))}
      </div>
      <div key={open?.id} className="stack" role="tabpanel">
        {open?.content}
      </div>
    </>
  );
}
