import { checkStep } from "../checks/check-step.ts";
import { commandStep } from "../hosts/command/step.ts";
import { hardwareProduct } from "../hosts/product.ts";
import type { Product } from "../model/product.ts";
import { ansibleProduct } from "../products/ansible/product.ts";
import { openshiftProduct } from "../products/openshift/product.ts";
import { openshiftAnsibleProduct } from "../products/openshift-ansible/product.ts";
import { starlingxProduct } from "../products/starlingx/product.ts";

const general: Product = { name: "general", stepKinds: [commandStep, checkStep], appliesTo: () => false };

export const PRODUCTS: Product[] = [
  general,
  openshiftProduct,
  ansibleProduct,
  starlingxProduct,
  openshiftAnsibleProduct,
  hardwareProduct,
];
