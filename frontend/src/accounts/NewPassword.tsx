import { TextField, t } from "../ui";

export function NewPassword({ label }: { label: string }) {
  return (
    <TextField
      label={label}
      hint={t("At least 8 characters, and not a common one.", "至少 8 个字符，不要使用常见密码。")}
      name="password"
      type="password"
      autoComplete="new-password"
      required
    />
  );
}
