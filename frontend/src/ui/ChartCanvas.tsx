import {
  BarController,
  BarElement,
  CategoryScale,
  Chart,
  type ChartConfiguration,
  Legend,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  Tooltip,
} from "chart.js";
import { useEffect, useRef } from "react";
import type { ChartProps } from "./Chart";
import { locale } from "./language";

Chart.register(
  BarController,
  BarElement,
  CategoryScale,
  Legend,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  Tooltip,
);

const cssVariable = (name: string) => getComputedStyle(document.body).getPropertyValue(name).trim();
const titled = (text?: string) => ({ title: { display: Boolean(text), text } });

function configure(props: ChartProps): ChartConfiguration {
  const { series, categories, stacked, horizontal, onPick } = props;
  const palette = [cssVariable("--accent"), "#3f7cac", "#4f9567", "#c8922a", "#8a67ab", "#857c6c"];
  Chart.defaults.color = cssVariable("--ink-soft");
  Chart.defaults.borderColor = cssVariable("--line");
  Chart.defaults.font.family = cssVariable("--sans");
  const [across, up] = horizontal ? ["y", "x"] : ["x", "y"];
  return {
    type: props.kind,
    data: {
      labels: categories,
      datasets: series.map(({ name, data, colour, dashed, right }, index) => ({
        label: name,
        data: data as number[],
        borderColor: colour ?? palette[index % palette.length],
        backgroundColor: colour ?? palette[index % palette.length],
        borderWidth: props.kind === "line" ? 2 : 0,
        borderDash: dashed ? [5, 4] : [],
        pointRadius: data.length > 40 ? 0 : 2.5,
        maxBarThickness: 36,
        yAxisID: right ? "right" : "y",
      })),
    },
    options: {
      locale,
      animation: false,
      maintainAspectRatio: false,
      indexAxis: horizontal ? "y" : "x",
      interaction: { mode: "nearest", intersect: props.kind === "bar" },
      onClick: (_, [picked]) => picked && onPick?.(picked.index, picked.datasetIndex),
      plugins: { legend: { display: series.length > 1, align: "end", labels: { boxWidth: 12 } } },
      scales: {
        [across]: {
          type: categories ? "category" : "linear",
          stacked,
          grid: { display: false },
          ...titled(props.xTitle),
        },
        [up]: {
          type: "linear",
          stacked,
          min: props.yMin,
          max: props.yMax,
          ...titled(props.yTitle),
        },
        right: {
          type: "linear",
          axis: "y",
          position: "right",
          display: "auto",
          grid: { display: false },
          ...titled(props.rightTitle),
        },
      },
    },
  };
}

export default function ChartCanvas(props: ChartProps) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    if (!canvas.current) return;
    const chart = new Chart(canvas.current, configure(props));
    return () => chart.destroy();
  }, [props]);
  return <canvas ref={canvas} role="img" aria-label={props.title} />;
}
