import { useSearchParams } from "wouter";

export const PAGE_SIZE = 50;

/** The corpus page, with filters set. */
export function corpusLink({ id }: { id: number }, filters: Record<string, string | number>) {
  const query = new URLSearchParams(Object.entries(filters).map(([k, v]) => [k, String(v)]));
  return `/projects/${id}/corpus?${query}`;
}

/** Filters and the page number live in the address, so that Back, reloading and links keep them. */
export function useFilters() {
  const [search, setSearch] = useSearchParams();
  const { page: written, ...filters } = Object.fromEntries(search);
  const page = Math.max(1, Math.floor(Number(written)) || 1);
  return {
    filters: filters as Record<string, string | undefined>,
    page,
    paging: { offset: (page - 1) * PAGE_SIZE, limit: PAGE_SIZE },
    setFilters(changes: Record<string, string>) {
      setSearch(Object.entries({ ...filters, ...changes }).filter(([, value]) => value));
    },
    setPage(next: number) {
      setSearch({ ...filters, page: String(next) });
      document.querySelector("h1")?.scrollIntoView({ block: "center" });
    },
  };
}

export const idOf = (value: string | undefined) => (value ? Number(value) : undefined);
