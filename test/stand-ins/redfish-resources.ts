// What the stand-in shows: every resource by path, made from the profile and the current state.
export const ROOT = "/redfish/v1";
export const SESSIONS = `${ROOT}/SessionService/Sessions`;
export const RESET_TYPES = ["On", "ForceOff", "GracefulShutdown", "ForceRestart"];

const link = (path) => ({ "@odata.id": path });
const collection = (paths) => ({ Members: paths.map(link) });
const protocolAt = (Port) => ({ ProtocolEnabled: Port !== undefined, Port });

/** Action targets are not where the standard suggests, so a client must follow the links. */
export function pathsOf(profile) {
  const system = `${ROOT}/Systems/${profile.system}`;
  const manager = `${ROOT}/Managers/${profile.manager}`;
  const media = `${profile.mediaOn === "system" ? system : manager}/${profile.isoConfig ? "VM1" : "VirtualMedia"}`;
  return {
    system,
    manager,
    media,
    boot: profile.bootSettings ? `${system}/SD` : system,
    reset: `${system}/Do/Reset`,
    isoConfig: `${media}/CfgCD`,
    import: `${manager}/Do/Import`,
    restart: `${manager}/Do/Reset`,
    settings: `${system}/Settings`,
    jobs: `${manager}/Jobs`,
    jobService: `${manager}/JobService`,
  };
}

export function resourcesOf(profile, state) {
  const paths = pathsOf(profile);
  const Boot = {
    BootSourceOverrideTarget: state.boot.target,
    BootSourceOverrideEnabled: state.boot.enabled,
    ...(profile.bootMode === "field" && { BootSourceOverrideMode: state.boot.mode }),
    HttpBootUri: state.boot.uri,
    "BootSourceOverrideTarget@Redfish.AllowableValues": profile.bootTargets,
  };
  return {
    [ROOT]: {
      RedfishVersion: "1.6.0",
      Systems: link(`${ROOT}/Systems`),
      Managers: link(`${ROOT}/Managers`),
      AccountService: link(`${ROOT}/AccountService`),
      Links: profile.sessions ? { Sessions: link(SESSIONS) } : {},
    },
    [`${ROOT}/Systems`]: collection(state.listsNoSystem ? [] : [paths.system, ...state.otherSystems]),
    [`${ROOT}/Managers`]: collection([...(profile.unlinkedManager ? [`${ROOT}/Managers/MCU0`] : []), paths.manager]),
    [`${ROOT}/Managers/MCU0`]: { ManagerType: "AuxiliaryController" },
    [`${ROOT}/AccountService`]: { Accounts: link(`${ROOT}/AccountService/Accounts`) },
    [`${ROOT}/AccountService/Accounts`]: collection([`${ROOT}/AccountService/Accounts/2`]),
    [`${ROOT}/AccountService/Accounts/2`]: { UserName: state.username, RoleId: state.role },
    [paths.boot]: { Boot },
    [paths.settings]: { Boot: { BootSourceOverrideMode: null } },
    [paths.system]: state.listsNoSystem
      ? undefined
      : {
          ...link(paths.system),
          Manufacturer: profile.manufacturer,
          Model: profile.model,
          UUID: state.uuid,
          BiosVersion: state.bios,
          Storage: link(`${paths.system}/Storage`),
          EthernetInterfaces: link(`${paths.system}/Nics`),
          PowerState: state.power === "on" ? "On" : "Off",
          Boot: profile.bootSettings ? { ...Boot, BootSourceOverrideTarget: "None" } : Boot,
          ...(profile.bootSettings && { "@Redfish.Settings": { SettingsObject: link(paths.boot) } }),
          ...(profile.modeInSettings && { "@Redfish.Settings": { SettingsObject: link(paths.settings) } }),
          ...(profile.mediaOn === "system" && { VirtualMedia: link(paths.media) }),
          Links: profile.unlinkedManager ? {} : { ManagedBy: [link(paths.manager)] },
          Actions: {
            "#ComputerSystem.Reset": { target: paths.reset, "ResetType@Redfish.AllowableValues": RESET_TYPES },
          },
        },
    [paths.manager]: {
      Id: profile.manager,
      Model: profile.managerModel,
      FirmwareVersion: profile.firmware,
      DateTime: new Date(Date.now() + state.clockSkewSeconds * 1000).toISOString(),
      LogServices: link(`${paths.manager}/LogServices`),
      NetworkProtocol: link(`${paths.manager}/NetworkProtocol`),
      ...(profile.mediaOn === "manager" && { VirtualMedia: link(paths.media) }),
      Links: { ManagerForServers: [link(paths.system)] },
      ...(profile.jobQueue && {
        Links: {
          Oem: {
            Dell: {
              Jobs: link(paths.jobs),
              ...(profile.jobQueue === "service" && { DellJobService: link(paths.jobService) }),
            },
          },
        },
      }),
      Actions: {
        "#Manager.Reset": { target: paths.restart, "ResetType@Redfish.AllowableValues": ["GracefulRestart"] },
        ...(profile.importsConfiguration && {
          Oem: { "#OemManager.ImportSystemConfiguration": { target: paths.import } },
        }),
      },
    },
    [`${paths.manager}/NetworkProtocol`]: {
      IPMI: protocolAt(state.serialConsole?.ipmiPort),
      SSH: protocolAt(state.serialConsole?.sshPort),
    },
    [paths.jobs]: collection(state.jobs.map((id) => `${paths.jobs}/${id}`)),
    [paths.jobService]: { Actions: { "#DellJobService.DeleteJobQueue": { target: `${paths.jobService}/Do/Delete` } } },
    ...partResources(state, paths),
    ...logResources(profile, state, paths),
    ...mediaResources(profile, state, paths),
  };
}

function partResources({ drives = [], volumes = [], macs = [] }, { system }) {
  const storage = `${system}/Storage/RAID`;
  const each = (folder, parts) =>
    parts.map((part, index) => [`${folder}/${index}`, { ...link(`${folder}/${index}`), Id: `${index}`, ...part }]);
  const listed = (folder, parts) => [
    [folder, collection(parts.map((_, index) => `${folder}/${index}`))],
    ...each(folder, parts),
  ];
  const driveLink = (index) => link(`${storage}/Drives/${index}`);
  return Object.fromEntries([
    [`${system}/Storage`, collection([storage])],
    [storage, { Drives: drives.map((_, index) => driveLink(index)), Volumes: link(`${storage}/Volumes`) }],
    ...each(`${storage}/Drives`, drives),
    ...listed(
      `${storage}/Volumes`,
      volumes.map(({ of, ...volume }) => ({ ...volume, Links: { Drives: of.map(driveLink) } })),
    ),
    ...listed(
      `${system}/Nics`,
      macs.map((MACAddress) => ({ MACAddress })),
    ),
  ]);
}

function logResources(profile, state, paths) {
  const services = `${paths.manager}/LogServices`;
  const logs = Object.entries({
    [profile.log]: state.events,
    ...(profile.managerLog && { [profile.managerLog]: state.managerEvents }),
  });
  const entry = (Message) => ({ Created: "2025-01-01T00:00:00Z", Severity: "Critical", Message });
  return Object.fromEntries([
    [services, collection(logs.map(([id]) => `${services}/${id}`))],
    ...logs.flatMap(([id, messages]) => [
      [`${services}/${id}`, { Entries: link(`${services}/${id}/Entries`) }],
      [`${services}/${id}/Entries`, messages && { Members: messages.map(entry) }],
    ]),
  ]);
}

function mediaResources(profile, state, paths) {
  const ids = profile.isoConfig && !state.media ? [] : Object.keys(profile.slots);
  const slot = (id) => {
    const path = `${paths.media}/${id}`;
    const image = id === profile.cd ? state.media : state.otherMedia[id];
    const Actions = {
      "#VirtualMedia.InsertMedia": { target: `${path}/Do/Insert` },
      "#VirtualMedia.EjectMedia": { target: `${path}/Do/Eject` },
    };
    return {
      MediaTypes: profile.slots[id],
      Image: image ?? null,
      Inserted: Boolean(image),
      ...(!profile.patchesMedia && !profile.isoConfig && { Actions }),
      ...(profile.oem && { Oem: { [profile.oem]: { BootOnNextServerReset: state.bootsCdNext } } }),
    };
  };
  if (profile.listsSlotsBackwards) ids.reverse();
  const isoActions = {
    "#IsoConfig.Mount": { target: `${paths.isoConfig}/Do/Mount` },
    "#IsoConfig.UnMount": { target: `${paths.isoConfig}/Do/UnMount` },
  };
  return {
    [paths.media]: {
      ...collection(ids.map((id) => `${paths.media}/${id}`)),
      ...(profile.isoConfig && { Oem: { Supermicro: { VirtualMediaConfig: link(paths.isoConfig) } } }),
    },
    ...(profile.isoConfig && { [paths.isoConfig]: { Actions: isoActions } }),
    ...Object.fromEntries(ids.map((id) => [`${paths.media}/${id}`, slot(id)])),
  };
}
