import type { JSX } from "preact";
import { percent, sum } from "../format";
import "./figures.css";
import { dayName, daysName, type Days } from "./period";

export interface Series {
  name: string;
  /** A CSS colour. */
  colour: string;
  /** Has one value for each span of days. */
  values: number[];
  /** Returns the address of the runs behind a value. */
  href: (days: Days) => string;
}

interface ChartProps {
  title: string;
  spans: Days[];
  series: Series[];
  format: (value: number) => string;
  /** Draws points in place of stacked bars, for values that do not add up. */
  points?: boolean;
}

export function Chart({ title, spans, series, format, points }: ChartProps): JSX.Element {
  const at = (i: number): number[] => series.map((s) => s.values[i] ?? 0);
  const top = Math.max(0, ...spans.map((_, i) => (points ? Math.max(0, ...at(i)) : sum(at(i)))));
  return (
    <figure class="card days" aria-label={title}>
      <figcaption class="row"><h4 class="grow">{title}</h4><span class="small faint">{top ? `up to ${format(top)}` : "none"}</span></figcaption>
      <div class={points ? "plot points" : "plot"}>
        {spans.map((days, i) => (
          <div key={days.from}>
            {series.map(({ name, colour, values, href }, position) => {
              const value = values[i] ?? 0;
              const says = `${name}, ${daysName(days)}: ${format(value)}`;
              const style = { background: colour, zIndex: series.length - position, [points ? "bottom" : "height"]: percent(value / top) };
              // A chart has hundreds of marks, so Tab skips them. The keyboard reaches the same runs by the list's filters.
              return value > 0 && <a href={href(days)} title={says} aria-label={says} tabIndex={-1} style={style} />;
            })}
          </div>
        ))}
      </div>
      <div class="row small faint"><span class="grow">{dayName(spans[0]?.from ?? "")}</span>{spans.length > 1 && dayName(spans.at(-1)?.to ?? "")} UTC</div>
    </figure>
  );
}

export const Swatch = ({ colour }: { colour: string }): JSX.Element => <span class="swatch" style={{ background: colour }} />;

/** Returns the groups of each span of days. */
export function bySpan<G extends { group: Record<string, string> }>(groups: G[], spans: Days[]): G[][] {
  return spans.map(({ from, to }) => groups.filter(({ group: { day = "" } }) => day >= from && day <= to));
}
