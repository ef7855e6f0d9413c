// The server's client under Node.js, which has no WebSocket of its own before version 22.
import WebSocket from "ws";
import { Client as PortableClient, type ClientSettings, type WebSocketClass } from "../client/index.js";
import "./random.js";

export * from "../client/index.js";

export class Client extends PortableClient {
  constructor(servers: string | URL | readonly (string | URL)[], settings: ClientSettings = {}) {
    super(servers, { ...settings, WebSocket: settings.WebSocket ?? (WebSocket as WebSocketClass) });
  }
}
