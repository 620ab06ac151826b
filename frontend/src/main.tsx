import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { Router } from "wouter";
import "./ui/base.css";
import "./ui/components.css";
import "./app/app.css";
import { queryClient } from "./api/client";
import { App } from "./app/App";
import { locale } from "./ui/language";
import { ignoreRepeatedPresses } from "./ui/repeatedPresses";
import { askBeforeLeaving, askBeforeNavigating } from "./ui/unsaved";

document.documentElement.lang = locale;
ignoreRepeatedPresses();
askBeforeLeaving();

createRoot(document.getElementById("root") as HTMLElement).render(
  <QueryClientProvider client={queryClient}>
    <Router aroundNav={askBeforeNavigating}>
      <App />
    </Router>
  </QueryClientProvider>,
);
