import { lazy, Suspense } from "react";

export interface Series {
  name: string;
  /** One for each of `categories`, or points on a numeric axis. */
  data: (number | null)[] | { x: number; y: number | null }[];
  /** One colour, or one for each bar. */
  colour?: string | string[];
  dashed?: boolean;
  /** Measured on a second axis, on the right. */
  right?: boolean;
}

export interface ChartProps {
  kind: "line" | "bar";
  /** What the chart shows, for screen readers. */
  title: string;
  series: Series[];
  categories?: string[];
  xTitle?: string;
  yTitle?: string;
  rightTitle?: string;
  yMin?: number;
  yMax?: number;
  stacked?: boolean;
  horizontal?: boolean;
  height?: number;
  onPick?: (index: number, series: number) => void;
}

const ChartCanvas = lazy(() => import("./ChartCanvas"));

export function Chart(props: ChartProps) {
  return (
    <div className="chart" style={{ height: props.height ?? 240 }}>
      <Suspense>
        <ChartCanvas {...props} />
      </Suspense>
    </div>
  );
}
