// What each kind of BMC does differently, as its clients (sushy, Ironic, badfish, kcli) have had to find out.
const GENERIC = {
  manufacturer: "Contoso",
  model: "3500",
  system: "1",
  manager: "BMC",
  firmware: "1.0",
  sessions: true,
  /** Whose collection lists the slots. */
  mediaOn: "system",
  slots: { Floppy: ["Floppy", "USBStick"], CD: ["CD", "DVD"] },
  /** The one slot that takes an ISO. */
  cd: "CD",
  /** The boot target that means the virtual CD. */
  cdTarget: "Cd",
  log: "Sel",
  /** What an insert must hold beside `Image`. Any other field is rejected. */
  insertNeeds: [],
  bootTargets: ["None", "Pxe", "Hdd", "Cd", "UsbCd", "UefiHttp"],
  /** Where the boot mode is: in its own "field", in the "target", or "none". */
  bootMode: "field",
  /** How many looks at a new task get a 404. */
  taskMissingFor: 0,
};

const DELL = {
  manufacturer: "Dell Inc.",
  model: "PowerEdge R650",
  system: "System.Embedded.1",
  manager: "iDRAC.Embedded.1",
  managerModel: "15G Monolithic",
  managerLog: "Lclog",
  importsConfiguration: true,
  /** Cleared by the job "service", or one by one in the "collection". */
  jobQueue: "service",
};
const DELL_SLOTS = { slots: { 1: ["CD", "DVD", "USBStick"], 2: ["CD", "DVD", "USBStick"] }, cd: "1" };
const HPE = {
  manufacturer: "HPE",
  model: "ProLiant DL380 Gen10 Plus",
  manager: "1",
  mediaOn: "manager",
  slots: { 1: ["Floppy", "USBStick"], 2: ["CD", "DVD"] },
  cd: "2",
  log: "IML",
  managerLog: "IEL",
  refusesBootChangeWhileOn: true,
};
const SUPERMICRO = {
  manufacturer: "Supermicro",
  model: "SYS-120U-TNR",
  manager: "1",
  mediaOn: "manager",
  slots: { CD1: ["CD", "DVD"] },
  cd: "CD1",
  cdTarget: "UsbCd",
  log: "Log1",
  forgetsBootMode: true,
};

const DIFFERENCES = {
  generic: {},
  "basic-login": { sessions: false },
  dell: { ...DELL, ...DELL_SLOTS, firmware: "7.00.00.00", failsInsertAfterEject: true },
  "dell-idrac8": {
    ...DELL,
    managerModel: "13G Monolithic",
    jobQueue: "collection",
    firmware: "2.85.85.85",
    mediaOn: "manager",
    cdTarget: undefined,
    importTarget: "string",
  },
  "dell-idrac10": {
    ...DELL,
    ...DELL_SLOTS,
    managerModel: "17G Monolithic",
    listsSlotsBackwards: true,
    deadSlot: "2",
    taskMissingFor: 1,
    firmware: "1.20.25.00",
    cdTarget: undefined,
    conflictsAfterOff: true,
  },
  hpe: { ...HPE, oem: "Hpe", refusesIdentityEncoding: true },
  "hpe-gen9": { ...HPE, manufacturer: "HP", oem: "Hp", cdTarget: undefined, patchesMedia: true },
  supermicro: { ...SUPERMICRO, insertNeeds: ["TransferProtocolType"], etag: "strong-only" },
  "supermicro-x10": {
    ...SUPERMICRO,
    isoConfig: true,
    bootMode: "target",
    bootTargets: ["None", "Pxe", "Hdd", "CD/DVD", "UsbCd", "UefiCd", "UefiHdd", "UefiUsbCd"],
  },
  lenovo: {
    manufacturer: "Lenovo",
    model: "ThinkSystem SD530",
    manager: "1",
    mediaOn: "manager",
    slots: { RDOC1: ["CD", "DVD"], Remote1: ["CD", "DVD"], EXT1: ["CD", "DVD"] },
    cd: "EXT1",
    log: "StandardLog",
    patchesMedia: true,
    insertNeeds: ["Inserted"],
    etag: "required",
  },
  ami: {
    manufacturer: "ASRockRack",
    bootSettings: true,
    needsBootMode: true,
    insertNeeds: ["TransferMethod", "UserName", "Password"],
  },
  openbmc: {
    manufacturer: "NVIDIA",
    managerModel: "OpenBmc",
    mediaOn: "manager",
    bootMode: "none",
    mountsOnlyHttps: true,
  },
  cisco: { manufacturer: "Cisco Systems Inc", slots: { 0: ["CD"], 3: ["CD"] }, cd: "3" },
};

export const PROFILES = Object.fromEntries(
  Object.entries(DIFFERENCES).map(([vendor, differences]) => [vendor, { ...GENERIC, ...differences }]),
);
