import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import "./ui/base.css";
import "./ui/components.css";
import "./app/app.css";
import { queryClient } from "./api/client";
import { App } from "./app/App";
import { locale } from "./ui/language";

document.documentElement.lang = locale;

createRoot(document.getElementById("root") as HTMLElement).render(
  <QueryClientProvider client={queryClient}>
    <App />
  </QueryClientProvider>,
);
