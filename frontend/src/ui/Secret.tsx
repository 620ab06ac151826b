import { useRef, useState } from "react";
import { Button } from "./Button";
import { t } from "./language";

/** A link or token that is shown only once, ready to be copied. */
export function Secret({ label, value }: { label: string; value: string }) {
  const input = useRef<HTMLInputElement>(null);
  const [copied, setCopied] = useState(false);
  function copy() {
    input.current?.select();
    // The clipboard API needs HTTPS, which a site on a LAN often lacks.
    setCopied(document.execCommand("copy"));
  }
  return (
    <div className="row">
      <input ref={input} className="input grow" aria-label={label} value={value} readOnly />
      <Button onClick={copy}>{copied ? t("Copied", "已复制") : t("Copy", "复制")}</Button>
    </div>
  );
}
