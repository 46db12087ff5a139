import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { askedTenant, checkKey, hasKey, setKey } from "./api";
import { Confirm } from "./confirm";
import { ChangeButton, useChange, useRead } from "./data";
import { countDrafts, discardDrafts } from "./draft";
import type { Fault, Identity } from "./types";
import { Choice, Form, Problem } from "./ui";

/** Asks for a key, and keeps it only if it can read. `refusal` is why the stored one no longer does. */
export function SignIn({ refusal }: { refusal: Fault }): JSX.Element {
  const [key, setTyped] = useState("");
  const signIn = useChange(async () => {
    await checkKey(key.trim());
    setKey(key.trim());
    location.reload();
  }, { done: "" });
  return (
    <Form class="card stack sign-in" submit={signIn.run}>
      <h1>This server needs a key</h1>
      <p class="faint">Give its SYNTH_API_KEY, or one from synth keys create. It is kept until this tab closes.</p>
      {askedTenant && <p class="faint">The address names the tenant {askedTenant}. <a href={location.pathname}>Leave it</a></p>}
      {hasKey() && key === "" && <Problem error={refusal} />}
      <input type="password" name="Key" aria-label="Key" autocomplete="off" required autofocus value={key} onInput={(e) => setTyped(e.currentTarget.value)} />
      <ChangeButton change={signIn} submit class="primary">Open the dashboard</ChangeButton>
    </Form>
  );
}

/** Shows who is signed in and on which tenant, with the ways to change either. */
export function Session({ me }: { me: Identity }): JSX.Element {
  const person = me.name ?? me.user;
  return (
    <>
      {me.operator ? <TenantChoice tenant={me.tenant} /> : me.tenant && <p class="faint small">Tenant {me.tenant}</p>}
      {person && <p class="faint small">Signed in as {person}</p>}
      {hasKey() && <Confirm label="Sign out" title="Sign out?">{() => <SignOut />}</Confirm>}
    </>
  );
}

function SignOut(): JSX.Element {
  const drafts = countDrafts();
  const signOut = (): void => {
    discardDrafts();
    setKey("");
    location.replace(location.pathname);
  };
  return (
    <>
      <p>This tab forgets the key.{drafts > 0 && ` ${drafts === 1 ? "One unsaved draft is" : `${drafts} unsaved drafts are`} deleted from this browser.`}</p>
      <div><button class="primary" onClick={signOut}>Sign out now</button></div>
    </>
  );
}

/** Loads the page anew, so that nothing of one tenant's is shown as another's. */
export function openTenant(tenant: string): void {
  const panel = location.hash.split("?")[0]?.split("/")[1] ?? "";
  location.assign(`${location.pathname}${tenant && `?tenant=${encodeURIComponent(tenant)}`}#/${panel}`);
}

function TenantChoice({ tenant }: { tenant: string }): JSX.Element | null {
  const usage = useRead<{ groups: { group: { tenant: string } }[] }>("v1/usage?group_by=tenant&all_tenants=true");
  const tenants = new Set([tenant, askedTenant, ...(usage.data?.groups.map(({ group }) => group.tenant) ?? [])].filter(Boolean));
  return tenants.size > 0 ? <Choice label="Tenant" value={tenant} set={openTenant} options={[...tenants].sort()} none="default" /> : null;
}
