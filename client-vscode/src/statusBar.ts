/** The status bar item: what the server is doing, and how many suggestions there are. */
import * as vscode from "vscode";
import type { Server } from "./server";

function describe(server: Server): { text: string; tooltip: string; command: string } {
  if (server.failure) {
    return { text: "$(warning) Tacit", tooltip: server.failure, command: "tacit.restart" };
  }
  const problem = server.projects.find((project) => project.problem)?.problem;
  const activity = server.projects.find((project) => project.activity)?.activity;
  const suggestions = server.projects.flatMap((project) => project.suggestions);
  const likely = suggestions.filter((suggestion) => suggestion.alert).length;
  const icon = problem ? "warning" : activity ? "sync~spin" : likely ? "info" : "git-compare";
  const counts = suggestions.length ? `${suggestions.length} to consider, ${likely} likely` : "Nothing to suggest";
  return {
    text: `$(${icon}) Tacit${suggestions.length ? ` ${suggestions.length}` : ""}`,
    tooltip: problem ?? activity ?? counts,
    command: problem ? "tacit.showLogs" : "tacit.suggest",
  };
}

export function showStatusBar(server: Server): vscode.Disposable[] {
  const item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Left);
  item.name = "Tacit";
  const update = () => {
    Object.assign(item, describe(server));
    if (server.failure || server.projects.length) {
      item.show();
    } else {
      item.hide();
    }
  };
  return [item, server.onDidChange(update)];
}
