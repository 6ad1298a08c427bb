// Chooses the proxy for a request, as curl does, and opens connections through it. Titer makes the choice itself, and not
// undici's EnvHttpProxyAgent, because a failure must be able to name the proxy.
import { BlockList, isIP } from "node:net";
import type { Dispatcher } from "undici";
import type { Environment, HttpResponse } from "./client.ts";
import { connectionFailure, type NamedProxy, proxyRefusal, silentProxy } from "./connection-failure.ts";
import { type CallFailed, fatalFailure } from "./failure.ts";

export interface HttpProxy extends NamedProxy {
  readonly url: URL;
  /** Whether it is sent the request itself. Otherwise it is asked for a tunnel to the server. */
  readonly forwards: boolean;
}

/** A proxy answers CONNECT as soon as it has reached the server, so this need not allow for a slow model. */
const TUNNEL_SECONDS = 20;

const isLoopback = ({ hostname }: URL): boolean => /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);

const isInRange = (address: string, range: string): boolean => {
  const [, network = "", bits] = /^(.+)\/(\d+)$/.exec(range) ?? [];
  const [version, list] = [isIP(address), new BlockList()];
  if (version === 0 || isIP(network) !== version || Number(bits) > (version === 4 ? 32 : 128)) return false;
  const family = version === 4 ? "ipv4" : "ipv6";
  list.addSubnet(network, Number(bits), family);
  return list.check(address, family);
};

const withoutBrackets = (host: string): string => host.replace(/^\[(.*)\]$/, "$1");

/** An entry of NO_PROXY is `*`, a range of addresses, or a host with its subdomains and perhaps a port. */
const isExempt = ({ hostname, port, protocol }: URL, entry: string): boolean => {
  const host = withoutBrackets(hostname);
  const [, name = entry, onlyPort] = /^([^:]+|\[.*\]):(\d+)$/.exec(entry) ?? [];
  if (onlyPort !== undefined && onlyPort !== (port || (protocol === "https:" ? "443" : "80"))) return false;
  const domain = withoutBrackets(name).replace(/^\*?\./, "");
  return entry === "*" || `.${host}`.endsWith(`.${domain}`) || isInRange(host, entry);
};

/** If a password has a bare "/", "?" or "#", part of it is read as the host, and would be shown in messages. */
const isProxyUrl = (text: string): boolean =>
  /^(https?|socks5?):\/\/[^/?#]*[^@]*$/i.test(text) && !/%(?![\da-f]{2})/i.test(text) && URL.canParse(text);

/** A request to loopback never goes through a proxy, so that text meant for this machine stays on it. */
export const proxyFor = (target: URL, env: Environment): HttpProxy | CallFailed | undefined => {
  const names = [...(target.protocol === "https:" ? ["https_proxy", "HTTPS_PROXY"] : []), "http_proxy", "HTTP_PROXY"];
  const variable = names.find((name) => env[name]);
  if (variable === undefined || isLoopback(target)) return undefined;
  const exemptions = (env.no_proxy || env.NO_PROXY || "").toLowerCase().match(/[^,\s]+/g) ?? [];
  if (exemptions.some((entry) => isExempt(target, entry))) return undefined;
  const text = String(env[variable]).replace(/^(?!\w+:\/\/)/, "http://");
  if (!isProxyUrl(text))
    return fatalFailure(
      `${variable} is not a proxy's URL`,
      "Write it like http://USER:PASSWORD@HOST:PORT, with the password percent-encoded",
    );
  const url = new URL(text);
  const forwards = target.protocol === "http:" && url.protocol === "http:";
  return { url, variable, forwards, shown: `the proxy ${url.host}` };
};

/** The connections to `target` through the proxy. */
export const openProxy = async (proxy: HttpProxy, target: URL, tls: { ca?: string[] }): Promise<Dispatcher> => {
  const { Pool, ProxyAgent } = (await import("undici")).default;
  let hasWorked = false;

  /** undici asks this client for each tunnel. Whatever fails here is the proxy's fault, and not the server's. */
  const clientFactory = (url: URL, options: object): Dispatcher => {
    const pool = new Pool(url, { ...options, headersTimeout: TUNNEL_SECONDS * 1000 });
    const ask = pool.connect.bind(pool);
    const connect = async (request: Dispatcher.ConnectOptions): Promise<Dispatcher.ConnectData> => {
      const tunnel = await ask(request).catch((cause: NodeJS.ErrnoException): never => {
        throw cause.code === "UND_ERR_HEADERS_TIMEOUT"
          ? silentProxy(proxy, target, TUNNEL_SECONDS, hasWorked)
          : connectionFailure(cause, { proxy });
      });
      hasWorked ||= tunnel.statusCode === 200;
      if (tunnel.statusCode === 200) return tunnel;
      tunnel.socket.on("error", () => undefined).destroy();
      throw proxyRefusal(proxy, target, tunnel.statusCode);
    };
    return Object.assign(pool, { connect });
  };

  // Many proxies allow tunnels only to port 443, so a request to an http:// server is not tunnelled.
  return new ProxyAgent({ uri: proxy.url.href, proxyTunnel: false, requestTls: tls, proxyTls: tls, clientFactory });
};

/**
 * A proxy that forwards requests answers in the server's place when it refuses one, or can't reach the server. An API's
 * own errors are JSON or S3's XML, so any other body with such a status may be the proxy's.
 */
export const mayBeFromProxy = ({ forwards }: HttpProxy, { status, body }: HttpResponse): boolean =>
  forwards && [403, 502, 503, 504].includes(status) && !/^\s*[{[]|<Error>/.test(body);
