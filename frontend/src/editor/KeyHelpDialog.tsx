import { Dialog, t } from "../ui";
import type { Rules } from "./rules";

/** Keys, separated by spaces, and what they do. */
export type KeyHelp = [keys: string, meaning: string];

const SECTIONS: [string, KeyHelp[]][] = [
  [
    t("Move and select", "移动与选择"),
    [
      ["← → ↑ ↓", t("Move by character or line", "按字或按行移动")],
      ["Ctrl+← Ctrl+→", t("Move by word", "按词移动")],
      ["Home End", t("Start or end of the text", "到文本开头或结尾")],
      ["Shift", t("Hold to select as you move", "按住后移动即可选择")],
      ["Tab Shift+Tab", t("Next or previous span", "下一个或上一个标注")],
      ["Esc", t("Let go; Tab then leaves the editor", "取消选择；随后按 Tab 可离开编辑器")],
    ],
  ],
  [
    t("Label", "标注"),
    [
      ["a…z", t("Label the selection, span or next drag", "标注所选文字、当前标注或下一次拖选")],
      ["q Delete", t("Remove the span", "删除标注")],
      ["y", t("Confirm the suggestion", "确认建议")],
      ["[ ]", t("Move the span's start", "移动标注的起点")],
      [", .", t("Move the span's end", "移动标注的终点")],
      ["=", t("Label every occurrence", "标注本句中所有相同的词")],
      ["Ctrl+Z Ctrl+Y", t("Undo, redo", "撤销、重做")],
    ],
  ],
  [
    t("Command line, as in YEDDA: type, then Enter", "命令行（同 YEDDA）：输入后按 Enter"),
    [
      ["2a3b", t("Two characters as a, then three as b", "两个字标为 a，随后三个字标为 b")],
      ["3z2a", t("A key with no label skips characters", "未对应标签的键表示跳过")],
      ["5 -5", t("Move forward or back", "光标前进或后退")],
    ],
  ],
];

function layerSections({ nesting, values, categories, codes, relations }: Rules) {
  const only = (isOn: unknown, ...keys: KeyHelp[]) => (isOn ? keys : []);
  const sections: typeof SECTIONS = [
    [
      t("Layers", "标注层"),
      [
        ...only(nesting, [
          "a…z",
          t(
            "On a span's words, selected again: a second label",
            "再次选中已标文字，可加第二个标签",
          ),
        ]),
        ...only(values.length, [
          "a…z ⇧A…Z",
          t("Set or clear the span's attribute", "设置或清除当前标注的属性"),
        ]),
        ...only(categories.length, [
          "a…z ⇧A…Z",
          t("Set or clear the sentence's category", "设置或清除句子的类别"),
        ]),
        ...only(
          codes,
          [";", t("Find a code for the span", "为当前标注查找编码")],
          ["'", t("Give it the code that its term had before", "沿用该词以往的编码")],
          ['"', t("Remove its last code", "删除它的最后一个编码")],
        ),
      ],
    ],
    [
      t("Relations", "关系"),
      only(
        relations.length,
        [
          "/",
          t(
            "Relate the span: then press the other span's key",
            "连接当前标注，再按另一个标注上的键",
          ),
        ],
        ["\\ Shift+\\", t("Pick its next or previous relation", "选中它的下一个或上一个关系")],
        ["q Delete", t("Remove the picked relation", "删除选中的关系")],
        ["=", t("Change its label or direction", "更改它的标签或方向")],
      ),
    ],
  ];
  return sections.filter(([, keys]) => keys.length > 0);
}

interface Props {
  rules: Rules;
  /** Whether the project has labels for spans. */
  hasSpans: boolean;
  pageKeys: KeyHelp[];
  onClose: () => void;
}

export function KeyHelpDialog({ rules, hasSpans, pageKeys, onClose }: Props) {
  const sections: typeof SECTIONS = [
    ...(hasSpans ? SECTIONS : []),
    ...layerSections(rules),
    [t("This page", "本页"), pageKeys],
  ];
  return (
    <Dialog title={t("Keys", "快捷键")} wide onClose={onClose}>
      <div className="columns">
        {sections.map(([title, keys]) => (
          <section key={title} className="stack tight">
            <h3>{title}</h3>
            <dl className="key-list small">
              {keys.map(([keys, meaning]) => (
                <div key={meaning}>
                  <dt>
                    {keys.split(" ").map((key) => (
                      <kbd key={key}>{key}</kbd>
                    ))}
                  </dt>
                  <dd>{meaning}</dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
      </div>
      <p className="muted small">
        {hasSpans &&
          t(
            "With the mouse: drag over text or double-click a word, then click a label. Click a span to relabel or remove it, and drag its round handles to move its edges.",
            "用鼠标：拖选文字或双击选词，再点击标签。点击已有标注可改标签或删除，拖动两端的圆点可调整边界。",
          )}{" "}
        {rules.relations.length > 0 &&
          t(
            "To relate two spans, drag from the name of one to the other.",
            "从一个标注的标签名拖到另一个标注，即可建立关系。",
          )}
      </p>
    </Dialog>
  );
}
