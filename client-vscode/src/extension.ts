import * as vscode from "vscode";
import { type ConcernRow, showConcernsView } from "./concernsView";
import { Documents } from "./documents";
import { Highlight } from "./highlight";
import { installServer } from "./install";
import { chooseProject, peekPlaces, peekSuggestions, pickConcern, pickSuggestion } from "./navigation";
import type { Commit } from "./protocol";
import { Server } from "./server";
import { showStatusBar } from "./statusBar";
import { showSuggestionsView, type SuggestionRow } from "./suggestionsView";
import { literal } from "./tree";

let running: Server | undefined;

async function restart(server: Server): Promise<void> {
  await server.restart();
  if (server.failure) {
    const remedies: Record<string, [string, ...string[]]> = {
      Install: ["tacit.install"],
      "Set Path": ["workbench.action.openSettings", "tacit.server.path"],
      "Show Logs": ["tacit.showLogs"],
    };
    void vscode.window.showWarningMessage(literal(server.failure), ...Object.keys(remedies)).then((choice) => {
      const remedy = choice && remedies[choice];
      return remedy && vscode.commands.executeCommand(...remedy);
    });
  }
}

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("Tacit", { log: true });
  const server = (running = new Server(log));
  const documents = new Documents(server);
  const highlight = new Highlight(server);

  const inProject = (action: (uri: string) => Promise<unknown>) => async () => {
    const uri = await chooseProject(server);
    return uri && action(uri);
  };
  const commands: Record<string, (...args: never[]) => unknown> = {
    "tacit.suggest": inProject((uri) => pickSuggestion(server, uri)),
    "tacit.explain": inProject((uri) => documents.explain(uri)),
    "tacit.findConcern": inProject((uri) => pickConcern(server, highlight, uri)),
    "tacit.rebuild": inProject((uri) => server.ask("tacit.reindex", uri)),
    "tacit.restart": () => restart(server),
    "tacit.showLogs": () => log.show(),
    "tacit.install": () => installServer(context, log).then(() => restart(server)),
    "tacit.openCommit": (root: string, commit: Commit) => documents.openCommit(root, commit),
    "tacit.explainRow": (row: SuggestionRow) => documents.explain(row.root, row.target, row.symbol),
    "tacit.dismissRow": (row: SuggestionRow) => server.ask("tacit.dismiss", row.root, row.target, row.symbol),
    "tacit.muteRow": (row: SuggestionRow) => server.ask("tacit.mute", row.root, row.target, row.symbol),
    "tacit.highlightRow": (row: ConcernRow) => highlight.choose(row),
    "tacit.clearHighlight": () => highlight.choose(undefined),
  };
  for (const [name, action] of Object.entries(commands)) {
    const guarded = async (...args: never[]) => {
      try {
        await action(...args);
      } catch (error) {
        log.error(error as Error);
        void vscode.window.showErrorMessage(literal((error as Error).message));
      }
    };
    context.subscriptions.push(vscode.commands.registerCommand(name, guarded));
  }
  server.nativeCommands
    .set("tacit.showSuggestions", (uri: string) => peekSuggestions(server, uri))
    .set("tacit.showPlaces", (uri: string, concern: number, line: number) => peekPlaces(server, uri, concern, line))
    .set("tacit.showWhy", documents.explain.bind(documents));

  context.subscriptions.push(
    log,
    documents,
    highlight,
    ...showSuggestionsView(server),
    ...showConcernsView(server),
    ...showStatusBar(server),
    server.onDidChange(() => vscode.commands.executeCommand("setContext", "tacit.stopped", Boolean(server.failure))),
    vscode.workspace.onDidChangeConfiguration(
      (event) => event.affectsConfiguration("tacit.server.path") && restart(server),
    ),
  );
  void restart(server);
}

export function deactivate(): Promise<void> | undefined {
  return running?.stop();
}
