import { Readable } from "node:stream";
import { json } from "node:stream/consumers";
import * as z from "zod";
import { type ImageName, parseImageName } from "../../../checks/registry.ts";

const references = z.object({
  spec: z.object({ tags: z.array(z.object({ name: z.string(), from: z.object({ name: z.string() }) })) }),
});

/** One of the images that a release's top layer lists. They lie in another repository, which a mirror can lack. */
export async function componentIn(topLayer: Buffer): Promise<{ name: string; image: ImageName } | undefined> {
  const { entriesOf } = await import("../../../formats/archive-entries.ts");
  const { decompress } = await import("../../../formats/packing.ts");
  try {
    for await (const { name, bytes } of entriesOf(decompress(Readable.from([topLayer]), "gzip"), "tar")) {
      if (!name.endsWith("release-manifests/image-references")) continue;
      const { tags } = references.parse(await json(Readable.from(bytes))).spec;
      // Every node runs it.
      const tag = tags.find((one) => one.name === "machine-config-operator") ?? tags[0];
      const image = tag && parseImageName(tag.from.name);
      return image && { name: tag.name, image };
    }
  } catch {
    // Not a release's layer, so there is no component to ask for.
  }
  return undefined;
}
