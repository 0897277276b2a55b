// What the stand-in does: every write, by method and path. Each gives { status, body?, headers? }.
import { once } from "node:events";
import http from "node:http";
import https from "node:https";
import { buffer } from "node:stream/consumers";
import { pathsOf, RESET_TYPES, ROOT } from "./redfish-resources.ts";

const DONE = { status: 204 };
const SAMPLE_BYTES = 512;

export function refuse(status, MessageId, Message = MessageId) {
  return {
    status,
    body: { error: { message: "See ExtendedInfo.", "@Message.ExtendedInfo": [{ MessageId, Message }] } },
  };
}

/** Like most BMCs, it takes any certificate. */
async function ask(url, options) {
  const client = url.startsWith("https:") ? https : http;
  const [reply] = await once(
    client.request(url, { ...options, agent: false, rejectUnauthorized: false }).end(),
    "response",
  );
  const certificate = reply.socket.getPeerCertificate?.().raw;
  return { status: reply.statusCode, headers: reply.headers, certificate, body: await buffer(reply) };
}

async function readRange(url, start, end) {
  const { status, body } = await ask(url, { headers: { Range: `bytes=${start}-${end}` } });
  if (status !== 206) throw new Error(`a range got HTTP ${status}`);
  return body;
}

async function sizeAt(url) {
  const { status, headers } = await ask(url, { method: "HEAD" });
  if (status !== 200) throw new Error(`HEAD got HTTP ${status}`);
  return Number(headers["content-length"]);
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

export function actionsOf(profile, state, { onPower, restart }) {
  const paths = pathsOf(profile);
  const obeys = (command) => !state.ignores.includes(command);
  const recent = { eject: false, off: false };
  let isoConfig = {};

  function bootSource() {
    const { target, enabled, uri } = state.boot;
    const chosen = enabled === "Disabled" ? "None" : target;
    const wantsCd = state.bootsCdNext || chosen.replace(/^Uefi/, "") === profile.cdTarget;
    if (wantsCd && state.media) return { target: "cd", url: state.media };
    if (chosen === "UefiHttp") return { target: "http", url: uri };
    return { target: chosen === "Pxe" ? "pxe" : "disk" };
  }

  async function start() {
    const { target, url } = obeys("boot-order") && state.jobs.length === 0 ? bootSource() : { target: "disk" };
    const { mode } = state.boot;
    if (state.boot.enabled === "Once") Object.assign(state.boot, { target: "None", enabled: "Disabled" });
    state.bootsCdNext = false;
    const image =
      url && obeys("fetch") && !state.hostReadsMedia ? await streamImage(url).catch(() => undefined) : undefined;
    state.boots.push({ target, url, image, mode });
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
    if (mode && (profile.bootMode !== "field" || profile.modeInSettings))
      return refuse(400, "Base.1.8.PropertyUnknown");
    if (mode && Object.keys(Boot).length === 1 && profile.importsConfiguration) return setMode({ Boot });
    if (!profile.bootTargets.includes(target)) return refuse(400, "Base.1.8.PropertyValueNotInList");
    if (!enabled || (profile.needsBootMode && !mode)) return refuse(400, "Base.1.8.PropertyMissing");
    const unnamed = profile.forgetsBootMode ? "Legacy" : state.boot.mode;
    const inTarget = profile.bootMode === "target" && target.startsWith("Uefi") ? "UEFI" : undefined;
    if (obeys("boot")) state.boot = { target, enabled, mode: mode ?? inTarget ?? unnamed, uri: Boot.HttpBootUri };
    return DONE;
  }

  function setMode({ Boot: { BootSourceOverrideMode: mode, ...rest } }) {
    if (Object.keys(rest).length > 0) return refuse(400, "Base.1.8.PropertyUnknown");
    state.boot.mode = mode;
    return DONE;
  }

  function resetManager({ ResetType }) {
    if (ResetType !== "GracefulRestart") return refuse(400, "Base.1.8.ActionParameterValueNotInList");
    // It still answers for a moment.
    if (obeys("reset")) setTimeout(() => restart(1), 300);
    return DONE;
  }

  function clearJobs({ JobID }) {
    if (JobID !== "JID_CLEARALL") return refuse(400, "IDRAC.2.8.SUP011");
    if (obeys("clear-jobs")) state.jobs = [];
    return { status: 200 };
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
    state.tasks.set(path, { polls: -profile.taskMissingFor, finish });
    return { status: 202, headers: { Location: path } };
  }

  async function mount(url) {
    if (state.media) return refuse(500, "Base.1.8.ResourceInUse", "An image is already attached.");
    if (!/^https?:\/\/[^?=]+\.iso$/.test(url)) return refuse(400, "Base.1.8.ActionParameterValueFormatError");
    if (profile.mountsOnlyHttps && !url.startsWith("https:"))
      return refuse(400, "Base.1.13.0.ResourceAtUriInUnknownFormat");
    const isTooSoon = profile.failsInsertAfterEject && recent.eject;
    recent.eject = false;
    if (isTooSoon) return refuse(500, "Base.1.8.InternalError");
    try {
      if (obeys("fetch")) await readRange(url, 0, Math.max(0, Math.min(SAMPLE_BYTES, (await sizeAt(url)) - 2)));
      if (url.startsWith("https:")) state.imageCertificate = (await ask(url, { method: "HEAD" })).certificate;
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
    // It takes an image, from which the host does not boot.
    [`POST ${paths.media}/${profile.deadSlot}/Do/Insert`]: ({ Image }) => {
      state.otherMedia[profile.deadSlot] = Image;
      return DONE;
    },
    [`POST ${paths.reset}`]: reset,
    [`POST ${paths.restart}`]: resetManager,
    [`POST ${paths.jobService}/Do/Delete`]: clearJobs,
    [`PATCH ${paths.settings}`]: setMode,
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
