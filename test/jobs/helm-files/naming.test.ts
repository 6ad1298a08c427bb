import { expect, test } from "vitest";
import { namingOf } from "../../../jobs/helm-files/import/naming.ts";

test.each([
  ["med_dialog,subset=icliniq:model=X", { subset: "icliniq" }],
  ["med_dialog,subset=icliniq:model=org_m:8b,model_deployment=org_m:8b", { subset: "icliniq" }],
  ["med_dialog,icliniq:model=X", { subset: "icliniq" }],
  ["med_dialog:subset=icliniq,model=X", { subset: "icliniq" }],
  ["med_dialog,subset=icliniq,part=2:seed_x=9,model=X", { subset: "icliniq", part: "2", seed_x: "9" }],
  ["med_dialog:ratio=1:2,model=X", { ratio: "1:2" }],
  ["med_dialog,data_path=/a/b:model=X", {}],
])("the arguments of %s don't depend on the model", (name, expected) => {
  const naming = namingOf({ spec: { name } });
  expect([naming.name, naming.arguments]).toEqual(["med_dialog", { ...expected, imported: "helm" }]);
});
