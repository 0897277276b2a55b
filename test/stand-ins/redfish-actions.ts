// What the stand-in does: every write, by method and path. Each gives { status, body?, headers? }.
import { BOOT_TARGETS, pathsOf, RESET_TYPES, ROOT } from "./redfish-resources.ts";

const DONE = { status: 204 };
const SAMPLE_BYTES = 512;

export function refuse(status, MessageId, Message = MessageId) {
  return {
    status,
    body: { error: { message: "See ExtendedInfo.", "@Message.ExtendedInfo": [{ MessageId, Message }] } },
  };
}

async function readRange(url, start, end) {
  const reply = await fetch(url, { headers: { Range: `bytes=${start}-${end}` } });
  if (reply.status !== 206) throw new Error(`a range got HTTP ${reply.status}`);
  return Buffer.from(await reply.arrayBuffer());
}

async function sizeAt(url) {
  const reply = await fetch(url, { method: "HEAD" });
  if (!reply.ok) throw new Error(`HEAD got HTTP ${reply.status}`);
  return Number(reply.headers.get("content-length"));
}

/** As a booting host reads it: in pieces. */
async function streamImage(url) {
  const size = await sizeAt(url);
  const half = Math.floor(size / 2);
  return Buffer.concat([
    ...(half > 0 ? [await readRange(url, 0, half - 1)] : []),
    await readRange(url, half, size - 1),
  ]);
}

export function actionsOf(profile, state, onPower) {
  const paths = pathsOf(profile);
  const obeys = (command) => !state.ignores.includes(command);
  const recent = { eject: false, off: false };
  let isoConfig = {};

  function bootSource() {
    const { target, enabled, uri } = state.boot;
    const chosen = enabled === "Disabled" ? "None" : target;
    const wantsCd = state.bootsCdNext || chosen === profile.cdTarget;
    if (wantsCd && state.media) return { target: "cd", url: state.media };
    if (chosen === "UefiHttp") return { target: "http", url: uri };
    return { target: chosen === "Pxe" ? "pxe" : "disk" };
  }

  async function start() {
    const { target, url } = obeys("boot-order") ? bootSource() : { target: "disk" };
    if (state.boot.enabled === "Once") Object.assign(state.boot, { target: "None", enabled: "Disabled" });
    state.bootsCdNext = false;
    const image =
      url && obeys("fetch") && !state.hostReadsMedia ? await streamImage(url).catch(() => undefined) : undefined;
    state.boots.push({ target, url, image });
    await onPower?.("on", { target, url, image });
  }

  async function reset({ ResetType }) {
    if (!RESET_TYPES.includes(ResetType)) return refuse(400, "Base.1.8.ActionParameterValueNotInList");
    const wanted = ["On", "ForceRestart"].includes(ResetType) ? "on" : "off";
    if (wanted === state.power && ResetType !== "ForceRestart") return refuse(409, "Base.1.8.NoOperation");
    const conflicts = profile.conflictsAfterOff && recent.off;
    recent.off = wanted === "off";
    if (conflicts) return refuse(409, "Base.1.18.ActionParameterValueConflict");
    if (!obeys("power")) return DONE;
    state.power = wanted;
    await (wanted === "on" ? start() : onPower?.("off", {}));
    return DONE;
  }

  function setBoot({ Boot = {} }) {
    const { BootSourceOverrideTarget: target, BootSourceOverrideEnabled: enabled, BootSourceOverrideMode: mode } = Boot;
    if (profile.refusesBootChangeWhileOn && state.power === "on")
      return refuse(400, "iLO.2.14.UnableToModifyDuringSystemPOST");
    if (!BOOT_TARGETS.includes(target)) return refuse(400, "Base.1.8.PropertyValueNotInList");
    if (!enabled || (profile.needsBootMode && !mode)) return refuse(400, "Base.1.8.PropertyMissing");
    if (obeys("boot")) state.boot = { target, enabled, mode: mode ?? state.boot.mode, uri: Boot.HttpBootUri };
    return DONE;
  }

  function importConfiguration({ ShareParameters, ImportBuffer = "" }) {
    const isList = Array.isArray(ShareParameters?.Target);
    if (isList === (profile.importTarget === "string")) return refuse(400, "Base.1.2.ActionParameterValueTypeError");
    const isValid = /BootOnce">Enabled<.*FirstBootDevice">VCD-DVD</.test(ImportBuffer) && !/>\s+</.test(ImportBuffer);
    const finish = () => {
      if (!isValid || !obeys("boot"))
        return { TaskState: "Exception", Messages: [{ Message: "Unable to apply the configuration." }] };
      state.bootsCdNext = true;
      return { TaskState: "Completed", TaskStatus: "OK" };
    };
    const path = `${ROOT}/TaskService/Tasks/JID_${state.tasks.size}`;
    state.tasks.set(path, { polls: 0, finish });
    return { status: 202, headers: { Location: path } };
  }

  async function mount(url) {
    if (state.media) return refuse(500, "Base.1.8.ResourceInUse", "An image is already attached.");
    if (!/^https?:\/\/[^?=]+\.iso$/.test(url)) return refuse(400, "Base.1.8.ActionParameterValueFormatError");
    const isTooSoon = profile.failsInsertAfterEject && recent.eject;
    recent.eject = false;
    if (isTooSoon) return refuse(500, "Base.1.8.InternalError");
    try {
      if (obeys("fetch")) await readRange(url, 0, Math.max(0, Math.min(SAMPLE_BYTES, (await sizeAt(url)) - 2)));
    } catch (error) {
      return refuse(400, "IDRAC.2.8.RAC0720", `Unable to locate the ISO: ${error.message}`);
    }
    if (obeys("insert")) state.media = url;
    return DONE;
  }

  function insert({ Image, ...rest }) {
    const missing = profile.insertNeeds.find((field) => !(field in rest));
    if (missing) return refuse(400, "Base.1.8.ActionParameterMissing", `The parameter ${missing} is required.`);
    const allowed = profile.patchesMedia ? ["Inserted"] : profile.insertNeeds;
    return Object.keys(rest).every((field) => allowed.includes(field))
      ? mount(Image)
      : refuse(400, "Base.1.8.PropertyUnknown");
  }

  function eject() {
    if (!state.media) return refuse(500, "IDRAC.2.8.VRM0009", "No image is attached.");
    recent.eject = true;
    if (obeys("eject")) state.media = undefined;
    return DONE;
  }

  function patchSlot(body) {
    if (body.Oem?.[profile.oem]) {
      state.bootsCdNext = body.Oem[profile.oem].BootOnNextServerReset;
      return DONE;
    }
    if (!profile.patchesMedia) return refuse(405, "Base.1.8.OperationNotAllowed");
    return body.Image === null ? eject() : insert(body);
  }

  function configureIso(body) {
    isoConfig = body;
    return DONE;
  }

  const cd = `${paths.media}/${profile.cd}`;
  const internalSlot = (id) => [
    `POST ${paths.media}/${id}/Do/Insert`,
    () => refuse(400, "Base.1.8.ActionNotSupported"),
  ];
  return {
    ...Object.fromEntries(Object.keys(profile.slots).map(internalSlot)),
    [`POST ${paths.reset}`]: reset,
    [`PATCH ${paths.boot}`]: setBoot,
    [`POST ${paths.import}`]: importConfiguration,
    [`POST ${cd}/Do/Insert`]: insert,
    [`POST ${cd}/Do/Eject`]: eject,
    [`PATCH ${cd}`]: patchSlot,
    [`PATCH ${paths.isoConfig}`]: configureIso,
    [`POST ${paths.isoConfig}/Do/Mount`]: () => mount(`${isoConfig.Host}${isoConfig.Path}`),
    [`POST ${paths.isoConfig}/Do/UnMount`]: eject,
  };
}
