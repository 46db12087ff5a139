import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { documents, remove, save } from "../api";
import { when } from "../format";
import { go, link, useAction, useLoad, type Route } from "../hooks";
import { fill, Variables, variablesIn, type Prompt, type Values } from "../template";
import type { Doc } from "../types";
import { Await, Beside, Block, Diff, Field, Form, Page, Problem } from "../ui";

export function Prompts({ route }: { route: Route }): JSX.Element {
  const prompts = useLoad("prompts", () => documents<Prompt>("prompts"));
  return (
    <Page title="Prompt library" about="Every saved version is kept. Write {{name}} for a part to fill in.">
      <Await for={prompts}>
        {(all) => {
          const doc = all.find((d) => d.name === route.id);
          const items = all.map((d) => ({ href: link("prompts", d.name), title: d.name, note: `version ${d.value.versions.length}`, current: d === doc }));
          return <Beside add={<a class="button" href={link("prompts")}>New prompt</a>} items={items}><Editor key={`${doc?.name} ${doc?.revision}`} doc={doc} changed={prompts.reload} /></Beside>;
        }}
      </Await>
    </Page>
  );
}

function Editor({ doc, changed }: { doc?: Doc<Prompt>; changed: () => void }): JSX.Element {
  const versions = doc?.value.versions ?? [];
  const [name, setName] = useState(doc?.name ?? "");
  const [text, setText] = useState(versions.at(-1)?.text ?? "");
  const [note, setNote] = useState("");
  const [values, setValues] = useState<Values>(new Map());
  const action = useAction();
  const keep = async (): Promise<void> => {
    await save("prompts", name, doc?.revision ?? 0, { versions: [...versions, { text, note, saved: new Date().toISOString() }] });
    go("prompts", name);
    changed();
  };
  return (
    <>
      <Form class="card stack" submit={() => action.run(keep)}>
        {doc ? <h2>{name}</h2> : <Field label="Name" required value={name} set={setName} />}
        <Field label="Prompt" required rows={6} value={text} set={setText} />
        <Field label="Note" hint="What changed, and why" value={note} set={setNote} />
        <div class="row">
          <button class="primary" disabled={action.busy}>Save version {versions.length + 1}</button>
          {doc && <a class="button" href={link("compare", "", { prompt: name })}>Compare in A/B</a>}
          <span class="grow" />
          {doc && <button type="button" onClick={() => confirm(`Delete ${name} and all its versions?`) && action.run(() => remove("prompts", name).then(changed))}>Delete</button>}
        </div>
        <Problem error={action.error} />
      </Form>
      {variablesIn(text).length > 0 && (
        <div class="card stack"><div class="row"><Variables text={text} values={values} set={setValues} /></div><Block label="Filled in" text={fill(text, values)} /></div>
      )}
      {versions.map((version, i) => (
        <div class="card stack">
          <div class="row"><b>Version {i + 1}</b><span class="grow">{version.note}</span><span class="faint">{when(version.saved)}</span><button onClick={() => setText(version.text)}>Edit from this</button></div>
          <Diff before={versions[i - 1]?.text ?? version.text} after={version.text} />
        </div>
      )).reverse()}
    </>
  );
}
