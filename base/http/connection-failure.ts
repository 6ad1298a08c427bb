// Names the cause when a server was not reached: the network, a certificate or a proxy. A failure quotes an error's code
// and never its message, because the message may hold a proxy's password.
import { codeOf } from "../errors.ts";
import { CallFailed, type FailureReason, fatalFailure } from "./failure.ts";

export interface NamedProxy {
  /** Its name in messages, which has no password. */
  readonly shown: string;
  /** The environment variable that names it. */
  readonly variable: string;
}

/** With these errors no connection was made, so the server can't have acted on the request. */
const NEVER_SENT = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(HOST|NET)UNREACH|UND_ERR_CONNECT_TIMEOUT)$/;

/** Each has a pattern for the error's code, what is wrong with the host, and the fix. The first that matches is used. */
const TLS_FAULTS: readonly (readonly [RegExp, string, string, FailureReason?])[] = [
  [/CERT_HAS_EXPIRED/, "has an expired certificate", "Ask its owner to renew it, or correct this machine's clock"],
  [/CERT_NOT_YET_VALID/, "has a certificate that is not valid yet", "Check this machine's clock"],
  [/CERT_REVOKED/, "has a revoked certificate", "Ask its owner to replace it"],
  [/ALTNAME|HOSTNAME_MISMATCH/, "has a certificate for another host name", "Use the name that is on its certificate"],
  [
    /ALERT_(CERTIFICATE_REQUIRED|BAD_CERTIFICATE)/,
    "asks for a client certificate, which Titer can't send",
    "Reach it through a gateway that holds the certificate",
  ],
  [
    /CERT|SIGNATURE/,
    "has a certificate that is not trusted",
    "Name its certificate authority in NODE_EXTRA_CA_CERTS",
    "untrusted-certificate",
  ],
  [/WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG/, "does not speak https", "Check its port, or write http://"],
];

const checkProxy = ({ variable }: NamedProxy): string =>
  `Check the proxy in ${variable}, or list the server in NO_PROXY to reach it directly`;

export const isNeverSent = (cause: unknown): boolean => NEVER_SENT.test(codeOf(cause) ?? "");

/** Where a connection was to lead. Without `url`, it failed on its way to the proxy itself. */
type Destination =
  | { readonly url: URL; readonly proxy: NamedProxy | undefined }
  | { readonly url?: undefined; readonly proxy: NamedProxy };

export const connectionFailure = (cause: unknown, { url, proxy }: Destination): CallFailed => {
  const code = codeOf(cause) ?? "network error";
  const host = url === undefined ? proxy.shown : url.origin;
  const [, fault, advice, reason] = TLS_FAULTS.find(([codes]) => codes.test(code)) ?? [];
  if (fault) return new CallFailed({ kind: "fatal", summary: `${host} ${fault} (${code})`, advice, reason });
  return new CallFailed({
    kind: "transient",
    summary: `no answer from ${host}${url && proxy ? ` through ${proxy.shown}` : ""} (${code})`,
    advice: proxy ? checkProxy(proxy) : code === "ENOTFOUND" ? "Check the host's name and the network" : undefined,
    maybeBilled: url !== undefined && !isNeverSent(cause),
  });
};

/** If the proxy has never worked, the failure is fatal, because each further try would wait just as long. */
export const silentProxy = (proxy: NamedProxy, { origin }: URL, seconds: number, hasWorked: boolean): CallFailed =>
  new CallFailed({
    kind: hasWorked ? "transient" : "fatal",
    summary: `${proxy.shown} timed out: it gave no answer in ${seconds} s when asked to connect to ${origin}`,
    advice: checkProxy(proxy),
  });

export const proxyRefusal = (proxy: NamedProxy, { origin }: URL, status: number): CallFailed => {
  const { shown, variable } = proxy;
  if (status === 407)
    return fatalFailure(
      `${shown} asks for a valid user name and password (HTTP 407)`,
      `Put them in ${variable}, as http://USER:PASSWORD@HOST:PORT`,
    );
  if (status === 403)
    return fatalFailure(
      `${shown} forbids connections to ${origin} (HTTP 403)`,
      "Ask the proxy's administrator to allow that host, or list it in NO_PROXY to reach it directly",
    );
  return new CallFailed({
    kind: status >= 500 || status === 429 || status === 408 ? "transient" : "fatal",
    summary: `${shown} ${status >= 500 ? "could not reach" : "would not connect to"} ${origin} (HTTP ${status})`,
    advice: status >= 500 ? "Check the server's address, and that the proxy can reach it" : checkProxy(proxy),
  });
};
