/** "You may also need to change", in Source Control: suggestion, evidence, commit. */
import * as path from "node:path";
import * as vscode from "vscode";
import type { Commit, Evidence, Suggestion } from "./protocol";
import { type Server, toLocation } from "./server";
import { byProject, literal, openAt, type Row, Tree } from "./tree";

export interface SuggestionRow extends Row {
  root: string;
  target: string;
  symbol?: string;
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

function evidenceRow(root: string, { text, commits }: Evidence): Row {
  const children = commits.length ? () => commits.map((commit) => commitRow(root, commit)) : undefined;
  return { label: literal(text), tooltip: text, children };
}

function suggestionRow(root: string, suggestion: Suggestion): SuggestionRow {
  const file = path.posix.basename(suggestion.path);
  const location = toLocation(suggestion.location);
  return {
    root,
    target: suggestion.location.uri,
    symbol: suggestion.symbol,
    id: `${root} ${suggestion.location.uri} ${suggestion.symbol}`,
    label: literal(`${suggestion.strength} ${file}`),
    description: [suggestion.symbol, suggestion.reason].filter(Boolean).join(" · "),
    tooltip: `${suggestion.path} (${suggestion.strength})\n${suggestion.reason}`,
    iconPath: suggestion.alert
      ? new vscode.ThemeIcon("info", new vscode.ThemeColor("problemsInfoIcon.foreground"))
      : new vscode.ThemeIcon("circle-small"),
    contextValue: "suggestion",
    command: openAt(location),
    children: () => suggestion.evidence.map((evidence) => evidenceRow(root, evidence)),
  };
}

export function showSuggestionsView(server: Server): vscode.Disposable[] {
  const withSuggestions = () => server.projects.filter((project) => project.suggestions.length > 0);
  const tree = new Tree("tacit.suggestions", () =>
    byProject(withSuggestions(), ({ root, suggestions }) => suggestions.map((each) => suggestionRow(root, each))),
  );
  const update = () => {
    const notes = new Set(server.projects.flatMap((project) => project.notes));
    tree.view.message = withSuggestions().length ? undefined : literal([...notes].join(" ")) || undefined;
    tree.show(withSuggestions().map(({ root, suggestions }) => [root, suggestions]));
  };
  return [tree.view, server.onDidChange(update)];
}
