// Node's own `import()`. Code that is loaded from cached bytecode can't call it, so the build keeps this file out of
// the bundle.
export const importNatively = (url: string): Promise<Record<string, unknown>> => import(url);
