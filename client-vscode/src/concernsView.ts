/** The Concerns view: concern, file, statement. */
import * as path from "node:path";
import * as vscode from "vscode";
import type { Concern, Place, ProjectStatus } from "./protocol";
import { type Server, toLocation } from "./server";
import { byProject, literal, openAt, type Row, Tree } from "./tree";

export interface ConcernRow extends Row {
  root: string;
  concern: number;
  title: string;
}

function statementRow({ text, role, location }: Place): Row {
  const description = `line ${location.range.start.line + 1}${role === "exception" ? ", an exception" : ""}`;
  return { label: literal(text), tooltip: text, description, command: openAt(toLocation(location)) };
}

function fileRows(places: Place[]): Row[] {
  const files = new Map(places.map((place) => [place.location.uri, place.path]));
  return [...files].map(([uri, file]) => ({
    resourceUri: vscode.Uri.parse(uri),
    description: file.includes("/") && path.posix.dirname(file),
    iconPath: vscode.ThemeIcon.File,
    children: () => places.filter((place) => place.location.uri === uri).map(statementRow),
  }));
}

function concernRow(server: Server, root: string, { id, kind, title, words, spread, summary }: Concern): ConcernRow {
  return {
    root,
    concern: id,
    title,
    id: `${root} ${id}`,
    label: literal(title),
    description: spread,
    tooltip: `${summary}\n${words.join(", ")}`,
    iconPath: new vscode.ThemeIcon(kind === "convention" ? "checklist" : "symbol-namespace"),
    contextValue: "concern",
    children: async () => fileRows((await server.ask("tacit.listPlaces", root, id)).places),
  };
}

export function showConcernsView(server: Server): vscode.Disposable[] {
  const fitted = () => server.projects.filter((project) => project.concernsVersion > 0);
  const rowsOf = async ({ root }: ProjectStatus): Promise<Row[]> => {
    const { concerns, notes } = await server.ask("tacit.listConcerns", root);
    return concerns.length ? concerns.map((each) => concernRow(server, root, each)) : notes.map((label) => ({ label }));
  };
  const tree = new Tree("tacit.concerns", () => byProject(fitted(), rowsOf));
  const update = () => {
    const waiting = server.projects.map(({ activity, problem }) => activity ?? problem ?? "Looking for concerns…");
    tree.view.message = fitted().length ? undefined : waiting[0];
    tree.show(fitted().map(({ root, concernsVersion }) => [root, concernsVersion]));
  };
  return [tree.view, server.onDidChange(update)];
}
