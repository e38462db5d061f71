import * as vscode from "vscode";
import type { Location } from "vscode-languageclient";
import { openCommit, provideBlobs } from "./commits";
import { type ConcernRow, showConcernsView } from "./concernsView";
import { confirm, pickUndo, renameConcern } from "./decisions";
import { Highlight } from "./highlight";
import { installServer } from "./install";
import { chooseProject, open, pickPlace, pickConcern, pickSuggestion, stepToPlace } from "./navigation";
import type { Commit } from "./protocol";
import { Server } from "./server";
import { showProblem, showStatusBar } from "./statusBar";
import { showSuggestionsView, type SuggestionRow } from "./suggestionsView";
import { literal } from "./tree";
import { WhyPage } from "./whyPage";

let running: Server | undefined;

async function restart(server: Server): Promise<void> {
  await server.restart();
  if (server.failure) {
    const remedies: Record<string, [string, ...string[]]> = {
      // A new copy would not be the one that the setting names.
      ...(vscode.workspace.getConfiguration("tacit").get("server.path") ? {} : { Install: ["tacit.install"] }),
      "Set Path": ["workbench.action.openSettings", "tacit.server.path"],
      "Show Logs": ["tacit.showLogs"],
    };
    void vscode.window.showWarningMessage(literal(server.failure), ...Object.keys(remedies)).then((choice) => {
      const remedy = choice && remedies[choice];
      return remedy && vscode.commands.executeCommand(...remedy);
    });
  }
}

function setContext({ failure, projects }: Server): void {
  const context = {
    stopped: Boolean(failure),
    hasProjects: projects.length > 0,
    hasPlaces: projects.some((project) => project.suggestions.length > 0),
  };
  for (const [name, value] of Object.entries(context)) {
    void vscode.commands.executeCommand("setContext", `tacit.${name}`, value);
  }
}

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("Tacit", { log: true });
  const server = (running = new Server(log));
  const why = new WhyPage(server, context.workspaceState);
  const highlight = new Highlight(server);

  const inProject = (action: (uri: string) => Promise<unknown>) => async () => {
    const uri = await chooseProject(server);
    return uri && action(uri);
  };
  const commands: Record<string, (...args: never[]) => unknown> = {
    "tacit.suggest": inProject((uri) => pickSuggestion(server, uri)),
    "tacit.next": inProject((uri) => stepToPlace(server, uri, 1)),
    "tacit.previous": inProject((uri) => stepToPlace(server, uri, -1)),
    "tacit.explain": () => why.show(),
    "tacit.pickUndo": inProject((uri) => pickUndo(server, uri)),
    "tacit.findConcern": inProject((uri) => pickConcern(server, highlight, uri)),
    "tacit.rebuild": inProject((uri) => server.ask("tacit.reindex", uri)),
    "tacit.restart": () => restart(server),
    "tacit.showLogs": () => log.show(),
    "tacit.showProblem": () => showProblem(server),
    // Windows cannot replace the files of a running program.
    "tacit.install": () => server.whileStopped(() => installServer(context, log)).finally(() => restart(server)),
    "tacit.openPlace": (location: Location) => open(location, { viewColumn: vscode.ViewColumn.One }),
    "tacit.openCommit": (root: string, commit: Commit) => openCommit(server, root, commit),
    "tacit.fixRow": (row: SuggestionRow) => server.ask("tacit.fix", row.uri, row.finding, row.line),
    "tacit.explainRow": (row: SuggestionRow) => why.show(row.finding),
    "tacit.dismissRow": (row: SuggestionRow) => server.ask("tacit.dismiss", row.uri, row.finding),
    "tacit.muteRow": (row: SuggestionRow) => server.ask("tacit.mute", row.uri, row.finding),
    "tacit.hideRow": (row: ConcernRow) => server.ask("tacit.hideConcern", row.root, row.concern),
    "tacit.renameRow": (row: ConcernRow) => renameConcern(server, row),
    "tacit.highlightRow": (row: ConcernRow) => highlight.choose(row),
    "tacit.clearHighlight": () => highlight.choose(undefined),
  };
  for (const [name, action] of Object.entries(commands)) {
    const guarded = (...args: never[]) => server.reporting(() => action(...args));
    context.subscriptions.push(vscode.commands.registerCommand(name, guarded));
  }
  server.nativeCommands
    .set("tacit.showSuggestions", (uri: string) => pickSuggestion(server, uri))
    .set("tacit.showPlaces", (uri: string, concern: number, line: number) => pickPlace(server, uri, concern, line))
    .set("tacit.showWhy", async (_: string, finding?: string) => why.show(finding));

  context.subscriptions.push(
    log,
    why,
    provideBlobs(server),
    server.onDidDecide((done) => confirm(server, done)),
    highlight,
    ...showSuggestionsView(server),
    ...showConcernsView(server),
    ...showStatusBar(server),
    server.onDidChange(() => setContext(server)),
    vscode.workspace.onDidChangeConfiguration(
      (event) => event.affectsConfiguration("tacit.server.path") && restart(server),
    ),
  );
  void restart(server);
}

export function deactivate(): Promise<void> | undefined {
  return running?.stop();
}
