import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { link } from "../address";
import { at, newID } from "../api";
import { ChangeButton, useChange, useDraft, useRead } from "../data";
import type { Run } from "../types";
import { Await, Field, Form } from "../ui";
import { CaseFields } from "./case";
import { tidy, type Case, type Dataset, type Suite } from "./dataset";
import { latest, refusal, shelfPath, store, type Shelved } from "./stored";

/** Saves a run as a case of a suite, with its labels and the conversation before it. */
export function SaveCase({ run }: { run: Run }): JSX.Element {
  const made = useRead<Dataset>(at`v1/runs/${run.run_id}/case`);
  return <Await for={made}>{({ cases }) => <CaseForm run={run} made={{ ...cases[0], name: "" }} />}</Await>;
}

function CaseForm({ run, made }: { run: Run; made: Case }): JSX.Element {
  const [savedIn, setSavedIn] = useState(run.name);
  const draft = useDraft(`case/${run.run_id}`, { suite: savedIn, added: made });
  const { suite, added } = draft.value;
  const suites = useRead<Shelved<Suite>>(shelfPath("suites")).data?.documents ?? [];
  const hasRun = (doc?: { value: Suite }): boolean => !!doc?.value.cases.some((c) => c.synth_run === run.run_id);
  const save = useChange(async () => {
    const old = await latest<Suite>("suites", suite);
    if (hasRun(old)) throw refusal(`${suite} already has a case of this run.`, "Edit it there, or choose another suite.");
    const value = old?.value ?? { id: newID(), agent: run.name, cases: [] };
    await store("suites", suite, old?.revision ?? 0, { ...value, cases: [...value.cases, tidy(added)] });
    setSavedIn(suite);
    draft.discard();
  }, { done: `Added the case to ${suite}.` });
  return (
    <Form class="stack save-case" submit={save.run}>
      <Field label="Suite" required value={suite} set={(typed) => draft.set((now) => ({ ...now, suite: typed }))} />
      <CaseFields label="the case" named value={added} set={(edited) => draft.set((now) => ({ ...now, added: edited }))} />
      <div class="row">
        <ChangeButton change={save} submit class="primary">Save case</ChangeButton>
        {suites.filter(hasRun).map((doc) => <a href={link("evals", doc.name)}>Saved in {doc.name}</a>)}
      </div>
    </Form>
  );
}
