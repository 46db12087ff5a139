import type { JSX } from "preact";
import type { Route } from "../address";
import { Suites } from "../evals/suite";

export const Evals = ({ route }: { route: Route }): JSX.Element => (
  <Suites route={route} kind={{ panel: "evals", shelf: "suites", title: "Evals", noun: "suite", row: "case", about: "Score answers by keywords and a judge. Make a report golden, and later ones are held to it." }} />
);

export const Scenarios = ({ route }: { route: Route }): JSX.Element => (
  <Suites route={route} kind={{ panel: "scenarios", shelf: "scenarios", title: "Scenarios", noun: "scenario", row: "turn", about: "A conversation on one thread, with what you expect at each turn." }} />
);
