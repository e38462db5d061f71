/** Confirms what the user decided, and takes it back. */
import * as vscode from "vscode";
import type { ConcernRow } from "./concernsView";
import type { Done } from "./protocol";
import type { Server } from "./server";
import { literal } from "./tree";

/** An edit to the file in sight speaks for itself. */
export async function confirm(server: Server, { root, message, undo, files }: Done): Promise<void> {
  if (files !== 1 && (await vscode.window.showInformationMessage(literal(message), "Undo"))) {
    await server.reporting(() => server.ask("tacit.undo", root, undo));
  }
}

export async function pickUndo(server: Server, uri: string): Promise<void> {
  const choices = (await server.ask("tacit.listUndo", uri)).map((title) => ({ label: literal(title), title }));
  if (choices.length === 0) {
    return void vscode.window.showInformationMessage("Nothing is dismissed, muted or hidden.");
  }
  const choice = await vscode.window.showQuickPick(choices, { placeHolder: "Undo" });
  if (choice) {
    await server.ask("tacit.undo", uri, choice.title);
  }
}

export async function renameConcern(server: Server, { root, concern, title }: ConcernRow): Promise<void> {
  const name = await vscode.window.showInputBox({ prompt: "The concern's name, which tacit.toml keeps", value: title });
  if (name !== undefined && name !== title) {
    await server.ask("tacit.renameConcern", root, concern, name);
  }
}
