/** "You may also need to change", in Source Control: each finding with its reason, its places and its commits. */
import * as path from "node:path";
import * as vscode from "vscode";
import { placeName } from "./navigation";
import type { Commit, Finding, ProjectStatus, Suggestion } from "./protocol";
import { type Server, toLocation } from "./server";
import { byProject, literal, openAt, type Row, Tree } from "./tree";

/** A row cannot wrap, so a reason takes several, each of what fits the side bar's default width. */
const ONE_ROW = /\S.{0,35}(?=\s|$)|\S+/g;
const OPEN_AT_FIRST = 3;

/** The arguments of the server's commands on a finding, or on one of its places. */
export interface SuggestionRow extends Row {
  uri: string;
  finding: string;
  line?: number;
}

/** The `when` clauses in package.json look for these words. */
function abilities(kind: string, { source }: Finding, places: Suggestion[]): string {
  const paths = new Set(places.map((place) => place.path));
  return [kind, places.some((place) => place.fix) && "fixable", paths.size === 1 && !paths.has(source) && "mutable"]
    .filter(Boolean)
    .join(" ");
}

function commitRow(root: string, commit: Commit): Row {
  return {
    label: literal(commit.subject),
    description: commit.day,
    tooltip: `${commit.subject}\n${commit.sha.slice(0, 8)}, ${commit.author}, ${commit.day}`,
    iconPath: new vscode.ThemeIcon("git-commit"),
    command: { title: "Open Commit", command: "tacit.openCommit", arguments: [root, commit] },
  };
}

function placeRow(finding: Finding, place: Suggestion): SuggestionRow {
  return {
    uri: place.location.uri,
    finding: finding.id,
    line: place.line,
    label: literal(path.posix.basename(placeName(place))),
    description: place.text ?? place.symbol,
    tooltip: [`${placeName(place)} (${place.strength})`, place.symbol, place.text, place.fix]
      .filter(Boolean)
      .join("\n"),
    iconPath: new vscode.ThemeIcon("arrow-small-right"),
    contextValue: abilities("place", finding, [place]),
    command: openAt(toLocation(place.location)),
  };
}

function findingRow({ root, suggestions }: ProjectStatus, finding: Finding, rank: number): SuggestionRow {
  const places = suggestions.filter((place) => place.finding === finding.id);
  const reason = finding.reasons[0].text.replaceAll("`", "");
  const commits = new Map(finding.reasons.flatMap((each) => each.commits).map((commit) => [commit.sha, commit]));
  const history = { label: "Past commits", children: () => [...commits.values()].map((each) => commitRow(root, each)) };
  const { Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
  return {
    uri: root,
    finding: finding.id,
    // VS Code closes a row whose id changes, so the id holds nothing that a later answer may refine.
    id: `${root} ${finding.id}`,
    label: literal(`${finding.strength} ${finding.title}`),
    tooltip: reason,
    iconPath: finding.alert
      ? new vscode.ThemeIcon("info", new vscode.ThemeColor("problemsInfoIcon.foreground"))
      : new vscode.ThemeIcon("circle-small"),
    contextValue: abilities("finding", finding, places),
    collapsibleState: finding.alert || rank < OPEN_AT_FIRST ? Expanded : Collapsed,
    children: () => [
      ...(reason.match(ONE_ROW) ?? []).map((part) => ({ label: literal(part), tooltip: reason })),
      ...places.map((place) => placeRow(finding, place)),
      ...(commits.size ? [{ ...history, id: `${root} ${finding.id} commits` }] : []),
    ],
  };
}

export function showSuggestionsView(server: Server): vscode.Disposable[] {
  const withFindings = () => server.projects.filter((project) => project.findings.length > 0);
  const tree = new Tree("tacit.suggestions", () =>
    byProject(withFindings(), (project) => project.findings.map((each, rank) => findingRow(project, each, rank))),
  );
  const update = () => {
    const notes = new Set(server.projects.flatMap((project) => project.notes));
    tree.view.message = withFindings().length ? undefined : literal([...notes].join(" ")) || undefined;
    tree.show(withFindings().map(({ root, findings, suggestions }) => [root, findings, suggestions]));
  };
  return [tree.view, server.onDidChange(update)];
}
