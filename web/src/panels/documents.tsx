import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { at, post } from "../api";
import { ChangeButton, useAddress, useChange, useDraft, useRead } from "../data";
import { count } from "../format";
import { useAgent, useServed, type Route } from "../hooks";
import { AgentChoice, Await, Empty, Field, Form, Page } from "../ui";

interface Document {
  file: string;
  title?: string;
  bytes: number;
  passages: number;
  problem?: string;
}

interface Passage {
  file: string;
  page?: number;
  heading?: string;
  text: string;
}

interface Synced {
  added: number;
  changed: number;
  removed: number;
  unreadable: Document[] | null;
}

export function Documents({ route }: { route: Route }): JSX.Element {
  const reader = useServed().agents.find((a) => a.tools?.some((tool) => tool.name === "search_knowledge"));
  const agent = useAgent(route, reader?.name);
  const base = at`v1/knowledge/${agent}`;
  const listed = useRead<{ documents: Document[] | null; no_base?: boolean }>(agent ? `${base}/documents` : null);
  const hasNone = !agent || listed.data?.no_base;
  const sync = useChange(() => post<Synced>(`${base}/sync`), {
    done: (s) => `${s.added} added, ${s.changed} changed, ${s.removed} removed${s.unreadable?.length ? `, ${s.unreadable.length} unreadable` : ""}.`,
  });
  return (
    <Page title="Documents" about="What an agent can search, as of its last sync." tools={<><AgentChoice value={agent} />{!hasNone && <ChangeButton change={sync}>Sync now</ChangeButton>}</>}>
      {hasNone ? <Empty title="This agent has no documents">Add <code>knowledge: {"{folder: docs}"}</code> to its file.</Empty> : (
        <Await for={listed}>
          {({ documents }) => documents?.length ? <><Search base={base} /><Files key={agent} documents={documents} /></> : <Empty title="Nothing is indexed yet">Sync reads the agent's folder.</Empty>}
        </Await>
      )}
    </Page>
  );
}

function Search({ base }: { base: string }): JSX.Element {
  const [query, setQuery] = useAddress("q");
  const typed = useDraft(`documents/${query}`, query);
  const found = useRead<{ passages: Passage[] | null }>(query ? base + at`/search?query=${query}` : null);
  const search = (): void => {
    setQuery(typed.value.trim());
    typed.discard();
  };
  return (
    <>
      <Form class="row bottom" submit={search}>
        <div class="grow"><Field label="Search" hint="Ask as the agent would" value={typed.value} set={typed.set} /></div>
        <button class="primary">Search</button>
      </Form>
      {query && (
        <Await for={found}>
          {({ passages }) => !passages?.length ? <p class="faint">No passage matches.</p> : passages.map(({ file, page, heading, text }) => (
            <div class="card passage"><h4>{[file, page && `page ${page}`, heading].filter(Boolean).join(" · ")}</h4><p>{text}</p></div>
          ))}
        </Await>
      )}
    </>
  );
}

const pageSize = 100;

function Files({ documents }: { documents: Document[] }): JSX.Element {
  const [most, setMost] = useState(pageSize);
  const problemsFirst = documents.toSorted((a, b) => Number(!a.problem) - Number(!b.problem));
  return (
    <>
      <table class="card">
        <thead><tr><th>Files: {count(documents.length)}</th><th class="wide">Title</th><th class="figure">Passages</th><th class="figure">Bytes</th></tr></thead>
        <tbody>
          {problemsFirst.slice(0, most).map(({ file, title, problem, passages, bytes }) => (
            <tr key={file}><td>{file}</td><td class="prose">{title} <span class="bad">{problem}</span></td><td class="figure">{count(passages)}</td><td class="figure">{count(bytes)}</td></tr>
          ))}
        </tbody>
      </table>
      {documents.length > most && <div><button onClick={() => setMost(most + pageSize)}>Show more files</button></div>}
    </>
  );
}
