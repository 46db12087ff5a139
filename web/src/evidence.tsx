import type { JSX } from "preact";
import { WebLink } from "./markdown";
import type { Citation, Run, Verdict } from "./types";
import { Badge, Block, Findings } from "./ui";

/** Shows what an answer rests on, and what the checks made of it. */
export function Evidence({ run }: { run: Run }): JSX.Element {
  return (
    <>
      {!!run.citations?.length && <ol class="citations small" aria-label="Sources">{run.citations.map((citation) => <Source citation={citation} />)}</ol>}
      {verified(run).map((part) => part.notes?.verdict && <VerdictOn agent={part === run ? "" : part.name} verdict={part.notes.verdict} />)}
      <Findings all={run.validation} />
    </>
  );
}

const verified = (run: Run): Run[] => [run, ...(run.children ?? []).flatMap(verified)].filter((part) => part.notes?.verdict);

function Source({ citation: { url, file, page, title, quote } }: { citation: Citation }): JSX.Element {
  const place = [title, file, page && `page ${page}`].filter(Boolean).join(" · ") || url;
  return <li>{url ? <WebLink href={url}>{place}</WebLink> : place}{quote && <blockquote class="clamp">{quote}</blockquote>}</li>;
}

function meaningOf(verdict: Verdict): string {
  if (verdict.unverified) return "It could not be verified.";
  if (verdict.action === "pass") return verdict.corrected ? "It passed after a correction." : "It passed.";
  return verdict.action === "block" && !verdict.delivered ? "The answer was held back." : "The answer was delivered, and is in doubt.";
}

function VerdictOn({ agent, verdict }: { agent: string; verdict: Verdict }): JSX.Element {
  return (
    <details class="verdict small" open={verdict.action !== "pass"}>
      <summary>
        Verdict{agent && ` on ${agent}`} <Badge word={verdict.action} />{" "}
        <span class="faint">{meaningOf(verdict)}{verdict.confidence != null && ` Confidence ${verdict.confidence.toFixed(2)}.`}</span>
      </summary>
      {verdict.findings?.filter((finding) => verdict.unverified || !finding.skipped).map(({ check, score, problems, skipped, error }) => (
        <div>
          <b>{check}</b> <span class="faint">{error ? `failed: ${error}` : skipped ? `skipped: ${skipped}` : score?.toFixed(2)}</span>
          {problems?.map((problem) => <p class="bad">{problem}</p>)}
        </div>
      ))}
      <Block label="Before the correction" text={verdict.original?.output} />
    </details>
  );
}
