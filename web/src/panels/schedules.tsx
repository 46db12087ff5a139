import type { JSX } from "preact";
import { at, post } from "../api";
import { ChangeButton, useChange, useRead } from "../data";
import { pretty, when } from "../format";
import { go, link } from "../hooks";
import type { Run } from "../types";
import { Await, Badge, Page } from "../ui";
import { RunTable } from "./runs";

interface Schedule {
  agent: string;
  name: string;
  cron?: string;
  timezone?: string;
  /** In nanoseconds. */
  every?: number;
  input: unknown;
  paused: boolean;
  next?: string;
  last_run?: string;
  skipped?: string;
}

export function Schedules(): JSX.Element {
  const listed = useRead<{ schedules: Schedule[] }>("v1/schedules", { every: 3000 });
  return (
    <Page title="Schedules" about="What starts by itself, and the runs that wait for a time or a signal.">
      <Await for={listed}>
        {({ schedules }) => schedules.length === 0
          ? <p class="card faint">No agent has a schedule. List some under <code>schedules</code> in its file.</p>
          : schedules.map((schedule) => <Card key={`${schedule.agent}/${schedule.name}`} schedule={schedule} />)}
      </Await>
      <h2>Waiting runs</h2>
      <RunTable query="status=waiting"><p class="card faint">No run is waiting.</p></RunTable>
    </Page>
  );
}

function timingOf({ cron, timezone, every = 0 }: Schedule): string {
  if (cron) return `${cron} in ${timezone ?? "UTC"}`;
  const seconds = every / 1e9;
  return `every ${seconds % 3600 === 0 ? `${seconds / 3600} h` : seconds % 60 === 0 ? `${seconds / 60} min` : `${seconds} s`}`;
}

function Card({ schedule }: { schedule: Schedule }): JSX.Element {
  const { agent, name, paused, next, last_run, skipped } = schedule;
  const path = at`v1/schedules/${agent}/${name}`;
  const toggle = useChange(() => post<Schedule>(`${path}/${paused ? "resume" : "pause"}`), { done: (now) => `${name} ${now.paused ? "is paused" : "runs again"}.` });
  const trigger = useChange(async () => go("runs", (await post<Run>(`${path}/trigger`)).run_id), { done: `A run of ${name} has started.` });
  return (
    <div class="card row">
      <div class="grow schedule">
        <b>{name}</b> <span class="faint">{agent} · <code>{timingOf(schedule)}</code></span> {paused && <Badge word="paused" />}
        <p class="clamp">{pretty(schedule.input)}</p>
        <div class="row small">
          <span class="faint">{next ? `Next: ${when(next)}` : "No next run"}</span>
          {last_run && <a href={link("runs", last_run)}>Last run</a>}
          {skipped && <span class="wait">Skipped at {when(skipped)}, since a run was unfinished</span>}
        </div>
      </div>
      <ChangeButton change={toggle}>{paused ? "Resume" : "Pause"}</ChangeButton>
      <ChangeButton change={trigger}>Run now</ChangeButton>
    </div>
  );
}
