// The usual AWS credential chain. The SDK is loaded only if the environment has no keys.
import * as Effect from "effect/Effect";
import { attempt } from "../../base/attempt.ts";
import type { Environment } from "../../base/http/client.ts";
import { type InputError, inputError } from "../../base/input-error.ts";
import { type AwsKeys, awsKeysFrom } from "../../models/aws-signature.ts";

const chainFor = async (env: Environment): Promise<() => Promise<AwsKeys>> => {
  const { defaultProvider } = await import("@aws-sdk/credential-provider-node");
  return defaultProvider({
    ...(env.AWS_PROFILE && { profile: env.AWS_PROFILE }),
    ...(env.AWS_SHARED_CREDENTIALS_FILE && { filepath: env.AWS_SHARED_CREDENTIALS_FILE }),
    ...(env.AWS_CONFIG_FILE && { configFilepath: env.AWS_CONFIG_FILE }),
  });
};

/** Run it for each request: the chain renews keys that expire. */
export const awsKeys = (env: Environment, shown: string): Effect.Effect<AwsKeys, InputError> => {
  const given = awsKeysFrom("", env);
  if (given) return Effect.succeed(given);
  let chain: ReturnType<typeof chainFor> | undefined;
  return attempt(
    async (): Promise<AwsKeys> => {
      chain ??= chainFor(env);
      const { accessKeyId, secretAccessKey, sessionToken } = await (await chain)();
      return { accessKeyId, secretAccessKey, ...(sessionToken && { sessionToken }) };
    },
    // The SDK's own message may quote what a credential_process printed.
    () =>
      inputError(
        { file: shown },
        `there are no usable AWS credentials for the remote store${env.AWS_PROFILE ? ` in profile ${env.AWS_PROFILE}` : ""}.`,
        'Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE. "aws sts get-caller-identity" shows what is wrong.',
      ),
  );
};
