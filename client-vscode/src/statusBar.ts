/** The status bar item: what the server is doing, and how many findings alert. */
import * as vscode from "vscode";
import type { Server } from "./server";
import { literal } from "./tree";

function describe(server: Server): { text: string; tooltip: string; command: string } {
  if (server.failure) {
    return { text: "$(warning) Tacit", tooltip: server.failure, command: "tacit.restart" };
  }
  const problem = server.projects.find((project) => project.problem)?.problem;
  const activity = server.projects.find((project) => project.activity)?.activity;
  const findings = server.projects.flatMap((project) => project.findings);
  const likely = findings.filter((finding) => finding.alert).length;
  const icon = problem ? "warning" : activity ? "sync~spin" : likely ? "info" : "git-compare";
  const notes = [...new Set(server.projects.flatMap((project) => project.notes))].join(" ");
  return {
    text: `$(${icon}) Tacit${likely ? ` ${likely}` : ""}`,
    tooltip: problem ?? activity ?? (findings.length ? `${findings.length} to consider, ${likely} likely` : notes),
    command: problem ? "tacit.showProblem" : "tacit.suggest",
  };
}

export async function showProblem(server: Server): Promise<void> {
  const problems = server.projects.flatMap(({ problem }) => problem ?? []).join(" ");
  const remedies = { "Show Suggestions": "tacit.suggest", "Show Logs": "tacit.showLogs" };
  const choice = await vscode.window.showWarningMessage(literal(problems), ...Object.keys(remedies));
  await (choice && vscode.commands.executeCommand(remedies[choice as keyof typeof remedies]));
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
