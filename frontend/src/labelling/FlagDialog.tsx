import { Button, Dialog, Form, TextField, t } from "../ui";
import type { LabellingStore } from "./labellingStore";

export function FlagDialog({ store, onClose }: { store: LabellingStore; onClose: () => void }) {
  return (
    <Dialog title={t("Flag this sentence for a reviewer", "将这句话提交审核员")} onClose={onClose}>
      <Form
        onSubmit={(value) => {
          store.flag(value("text").trim());
          onClose();
        }}
      >
        <TextField
          label={t("Comment", "说明")}
          hint={t(
            "Afterwards you can save the sentence or skip it.",
            "提交后，仍可保存或跳过这句话。",
          )}
          name="text"
          maxLength={5000}
          pattern=".*\S.*"
          autoComplete="off"
          required
        />
        <div>
          <Button type="submit" kind="primary">
            {t("Send", "提交")}
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}
