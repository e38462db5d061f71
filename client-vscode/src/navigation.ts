/** Ways to get from a list of suggestions or concerns to the code. */
import * as vscode from "vscode";
import type { Location } from "vscode-languageclient";
import type { Highlight } from "./highlight";
import type { Concern, Suggestion } from "./protocol";
import { type Server, toLocation } from "./server";
import { literal, projectName } from "./tree";

function isInside(uri: vscode.Uri, root: string): boolean {
  return `${uri.toString()}/`.startsWith(`${vscode.Uri.parse(root).toString().replace(/\/$/, "")}/`);
}

/** The active file if it lies in a project, else the project that the user picks. */
export async function chooseProject(server: Server): Promise<string | undefined> {
  const active = vscode.window.activeTextEditor?.document.uri;
  const folders = vscode.workspace.workspaceFolders?.map((folder) => folder.uri.toString()) ?? [];
  const roots = server.projects.length ? server.projects.map((project) => project.root) : folders;
  if (
    active?.scheme === "file" &&
    (roots.length === 0 || [...roots, ...folders].some((root) => isInside(active, root)))
  ) {
    return active.toString();
  }
  if (roots.length === 0) {
    throw new Error("Open a folder or a file first.");
  }
  const choices = roots.map((root) => ({ label: literal(projectName(root)), root }));
  return roots.length === 1 ? roots[0] : (await vscode.window.showQuickPick(choices))?.root;
}

export async function open(location: Location, options: vscode.TextDocumentShowOptions = {}): Promise<void> {
  const { uri, range } = toLocation(location);
  await vscode.window.showTextDocument(uri, { ...options, selection: range.with({ end: range.start }) });
}

type Choice = vscode.QuickPickItem & { location?: Location };
const ROLES: Record<string, string> = {
  home: "home",
  outpost: "outposts",
  follows: "followed",
  exception: "exceptions",
};

/** Shows each place as the arrow keys reach it. Not the peek view, which sorts by path and has no room for a reason. */
async function browse(placeHolder: string, choices: Choice[]): Promise<void> {
  const origin = vscode.window.activeTextEditor;
  const selection = origin?.selection;
  let visits = 0;
  const onDidSelectItem = ({ location }: Choice) => visits++ && location && open(location, { preserveFocus: true });
  const choice = await vscode.window.showQuickPick(choices, { placeHolder, matchOnDescription: true, onDidSelectItem });
  if (choice?.location) {
    await open(choice.location);
  } else if (origin && visits > 1) {
    await vscode.window.showTextDocument(origin.document, { viewColumn: origin.viewColumn, selection });
  }
}

export async function pickPlace(server: Server, uri: string, concern: number, exceptRow?: number): Promise<void> {
  const { title, places } = await server.ask("tacit.listPlaces", uri, concern, exceptRow);
  const choices = places.flatMap(({ path, text, role, location }, index): Choice[] => [
    ...(role === places[index - 1]?.role
      ? []
      : [{ label: ROLES[role] ?? role, kind: vscode.QuickPickItemKind.Separator }]),
    { label: literal(`${path}:${location.range.start.line + 1}`), description: literal(text), location },
  ]);
  await browse(`${title}: ${places.length} places`, choices);
}

function tell(notes: string[]): void {
  void vscode.window.showInformationMessage(literal(notes.join(" ")));
}

export function placeName({ path, line, text }: Suggestion): string {
  return text === undefined ? path : `${path}:${line}`;
}

export async function pickSuggestion(server: Server, uri: string): Promise<void> {
  const { suggestions, notes } = await server.ask("tacit.listSuggestions", uri);
  if (suggestions.length === 0) {
    return tell(notes);
  }
  const choices = suggestions.map((place, index) => ({
    label: literal(`${place.strength} ${placeName(place)}`),
    description: literal(place.text ?? place.symbol ?? ""),
    detail: place.finding === suggestions[index - 1]?.finding ? undefined : literal(place.reason),
    location: place.location,
  }));
  await browse("You may also need to change", choices);
}

export async function stepToPlace(server: Server, uri: string, direction: 1 | -1): Promise<void> {
  const row = vscode.window.activeTextEditor?.selection.active.line ?? 0;
  const { message, location } = await server.ask("tacit.nextPlace", uri, row, direction);
  if (location) {
    await open(location);
  }
  vscode.window.setStatusBarMessage(literal(message), 10_000);
}

function concernItem({ id, title, spread, summary }: Concern): vscode.QuickPickItem & { id: number } {
  return { id, label: literal(title), description: spread, detail: literal(summary), alwaysShow: true };
}

/** Starts with those worth a lens. Typing searches all topics by meaning, and those first ones by their letters. */
function searchConcerns(server: Server, root: string, best: Concern[]): Promise<{ id: number } | undefined> {
  const picker = vscode.window.createQuickPick<ReturnType<typeof concernItem>>();
  picker.placeholder = "Find a concern by its words or identifiers";
  picker.items = best.map(concernItem);
  picker.onDidChangeValue(async (typed) => {
    const near = typed.trim() ? (await server.ask("tacit.listConcerns", root, typed)).concerns : [];
    const parts = typed.toLowerCase().split(/\s+/);
    const spelled = best.filter(({ title, words }) =>
      parts.every((part) => `${title} ${words}`.toLowerCase().includes(part)),
    );
    if (picker.value === typed) {
      picker.items = [...new Map([...spelled, ...near].map((concern) => [concern.id, concernItem(concern)])).values()];
    }
  });
  picker.show();
  return new Promise<{ id: number } | undefined>((resolve) => {
    picker.onDidAccept(() => resolve(picker.selectedItems[0]));
    picker.onDidHide(() => resolve(undefined));
  }).finally(() => picker.dispose());
}

export async function pickConcern(server: Server, highlight: Highlight, root: string): Promise<void> {
  const waiting = { location: vscode.ProgressLocation.Window, title: "Tacit: finding concerns" };
  const { concerns, notes } = await vscode.window.withProgress(waiting, () => server.ask("tacit.listConcerns", root));
  if (concerns.length === 0) {
    return tell(notes);
  }
  const choice = await searchConcerns(server, root, concerns);
  if (choice) {
    await highlight.choose({ root, concern: choice.id });
    await pickPlace(server, root, choice.id);
  }
}
