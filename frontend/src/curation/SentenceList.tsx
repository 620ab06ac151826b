import { useEffect, useRef } from "react";
import { Link } from "wouter";
import type { Schemas } from "../api/client";
import { allLabels, useProject } from "../app/project";
import { Highlighted } from "../ui";
import { StateBadge } from "./sentenceStates";

/** Finds words in an element's text, even where they run across the edge of a span. */
function* rangesOf(searchText: string, element: Element) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const places: [Node, number][] = [];
  while (walker.nextNode()) {
    const node = walker.currentNode as Text;
    if (node.parentElement?.closest(".highlighted-layers")) break;
    for (let at = 0; at < node.length; at++) places.push([node, at]);
  }
  const literal = new RegExp(searchText.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"), "gi");
  for (const match of (element.textContent ?? "").matchAll(literal)) {
    const [first, last] = [places[match.index], places[match.index + match[0].length - 1]];
    if (!first || !last) continue;
    const range = new Range();
    range.setStart(...first);
    range.setEnd(last[0], last[1] + 1);
    yield range;
  }
}

interface Props {
  sentences: Schemas["FoundSentence"][];
  /** What was searched for, to be marked. */
  searchText?: string;
}

export function SentenceList({ sentences, searchText }: Props) {
  const project = useProject();
  const labels = allLabels(project);
  const list = useRef<HTMLOListElement>(null);
  useEffect(() => {
    if (!searchText || !sentences.length || !list.current || !CSS.highlights) return;
    const texts = [...list.current.querySelectorAll(".highlighted")];
    CSS.highlights.set(
      "found",
      new Highlight(...texts.flatMap((x) => [...rangesOf(searchText, x)])),
    );
    return () => void CSS.highlights.delete("found");
  }, [sentences, searchText]);
  return (
    <ol className="sentence-list" ref={list}>
      {sentences.map(({ id, state, source, ...marked }) => (
        <li key={id}>
          <Link href={`/projects/${project.id}/sentences/${id}`}>
            <span className="grow">
              <Highlighted {...marked} labels={labels} />
            </span>
            <span className="muted small sentence-source" title={source}>
              {source}
            </span>
            <StateBadge state={state} />
          </Link>
        </li>
      ))}
    </ol>
  );
}
