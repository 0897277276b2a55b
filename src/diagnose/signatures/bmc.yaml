- id: bmc-login-refused
  category: bmc
  action: stop
  weight: 84
  summary: The BMC refuses the login.
  fix: >-
    Check the BMC's user name and password, that the account is an administrator and not locked, and for IPMI the cipher
    suite.
  match:
    - 'Unable to establish (?:IPMI v2 / RMCP\+|LAN|IPMI v1\.5 / RMCP) session'
    - 'RAKP \d (?:HMAC is invalid|message indicates an error)'
    - "Error in open session response message"
    - 'Set Session Privilege Level to \w+ failed'
    - '(?:redfish|idrac).*\b40[13]\b'
    - '(?:redfish|idrac|\bilo\d?\b|\bbmc\b).*(?:Unauthorized|Invalid credentials|authentication (?:failed|error)|AccessError)'
    - 'Failed to authenticate\. Verify your credentials'
    - "BMC (?:CredentialsName|credentials?) .*(?:missing|empty|does not exist|invalid)"
    - "invalid username and/or password is entered"
    - "IloLoginFailed|Could not find device driver for iDRAC|NoValidSession|InsufficientPrivilege"
  unless:
    - "insufficient resources for session"
  examples:
    - "Error: Unable to establish IPMI v2 / RMCP+ session"
    - "RAKP 2 HMAC is invalid"
    - "Error in open session response message : invalid authentication algorithm"
    - "Set Session Privilege Level to ADMINISTRATOR failed"
    - "HTTP GET https://10.0.0.9/redfish/v1/Systems/1 returned code 401."
    - "Unable to connect to iDRAC: Invalid credentials"
    - "Failed to authenticate. Verify your credentials for 10.0.0.9"
    - "BMC CredentialsName secret is missing"
    - "Base.1.8.InsufficientPrivilege"
    - "Unable to complete the operation because an invalid username and/or password is entered, and therefore authentication failed."
  counterexamples:
    - "Chassis Power is on"

- id: bmc-unreachable
  category: bmc
  action: unclear
  weight: 80
  summary: The BMC cannot be reached, or its address is wrong.
  fix: >-
    Open the BMC's address from the host that reported it, and check the System's path. For a self-signed certificate
    set disableCertificateVerification.
  match:
    - "Redfish (?:connection failed|exception occurred)"
    - 'Unable to connect to \S*/redfish/'
    - '(?:Resource|HTTP \w+) \S*/redfish/\S* (?:not found|returned code)'
    - "IPMI call failed"
    - "IPMI Error (?:while|encountered)"
    - 'Error (?:while )?(?:attempting|running) "?ipmitool'
    - "(?:DRAC|iLO|iRMC|WSMan) (?:operation|request) failed"
    - "Unknown BMC type"
    - "failed to register host in ironic"
    - "RegistrationError|registration error|PowerManagementError|power management error"
    - "/redfish/v1.*(?:timed out|No route to host|Connection refused|Max retries exceeded|certificate verify failed)"
    - "(?:timed out|No route to host|Connection refused|Max retries exceeded).*/redfish/v1"
    - 'Failed to communicate with (?:server|\S*(?:bmc|mgmt|drac|oob|ilo|ipmi))'
    - "Unable to connect to RAC at|Unable to communicate with (?:the )?(?:iDRAC|iLO|BMC)"
    - "(?:Get Auth Capabilities error|Get Session Challenge command failed|No response from remote controller)"
    - "(?:Failed to|could not|Unable to) (?:get|change|set|retrieve) (?:the )?(?:node )?power state"
  unless:
    - 'power state from D\d'
  examples:
    - "Failed to get power state for node 1a. Error: IPMI call failed: power status."
    - "Redfish connection failed for node 1a"
    - "Unable to connect to https://10.0.0.9/redfish/v1/Systems/1."
    - "Resource https://10.0.0.9/redfish/v1/Systems/9 not found"
    - 'IPMI Error while attempting "ipmitool -I lanplus -H 10.0.0.9 power status" for node 1a.'
    - "DRAC operation failed."
    - "Unknown BMC type 'redfsh' for address redfsh://10.0.0.9"
    - "failed to register host in ironic"
    - "baremetalhost: m0: registration error"
    - "URL Error on GET request to 'https://10.0.0.9/redfish/v1/': 'timed out'"
    - "Max retries exceeded with url: /redfish/v1/Systems/1"
    - "Failed to communicate with server."
    - "ERROR: Unable to connect to RAC at specified IP address."
    - "Get Auth Capabilities error"
    - "Failed to set node power state to power on."
  counterexamples:
    - "GET /redfish/v1/Systems/1 200"
    - "pcieport 0000:06:00.0: Unable to change power state from D3hot to D0, device inaccessible"

- id: virtual-media-failed
  category: bmc
  action: stop
  weight: 82
  summary: The BMC could not attach or read the virtual media.
  fix: >-
    Eject what is attached, and check that the BMC can reach the image's URL and is licensed for virtual media. Reset
    the BMC if it stays stuck.
  match:
    - 'Virtual ?media (?:mount|insert\w*|attach\w*|eject\w*) .*failed'
    - "(?:Inserting|Failed to (?:insert|mount|attach|eject)|Unable to (?:insert|mount|attach)) .*virtual ?(?:media|cd)"
    - "No suitable virtual media device found"
    - 'VirtualMedia\.(?:Insert|Eject)Media.*(?:returned code [45]|HTTP Error [45]|Status code was)'
    - "(?:returned code|HTTP Error|Status code was) [45].*VirtualMedia"
    - "Virtual Media (?:image server )?is (?:already connected|detached)"
    - "MaxVirtualMediaConnectionEstablished"
    - "Unable to (?:locate the ISO or IMG image|mount remote share)"
    - "Unable to read from the discovery media"
    - "(?:LicenseKeyRequired|Not licensed to perform this request|required license is missing)"
    - "SQUASHFS error"
    - "product key needs to be activated"
    - '(?:RAC0(?:720|721|904|718)|VRM00\d\d)\b'
  tasks:
    - "[Vv]irtual ?[Mm]edia"
  examples:
    - "HTTP POST https://10.0.0.9/redfish/v1/Managers/1/VirtualMedia/2/Actions/VirtualMedia.InsertMedia returned code 500."
    - "Virtual media insertion into the CD slot failed"
    - "Inserting virtual media into cd failed for node 1a"
    - "No suitable virtual media device found"
    - "Status code was 500 and not [204] for VirtualMedia.InsertMedia"
    - "The Virtual Media image server is already connected."
    - "iLO.2.14.MaxVirtualMediaConnectionEstablished"
    - "Unable to locate the ISO or IMG image file or folder in the network share location"
    - "Unable to read from the discovery media. It was either disconnected or poor network conditions prevented it from being read."
    - "Not licensed to perform this request. The following licenses DCMS were needed"
    - "SQUASHFS error: Unable to read data cache entry [1f]"
    - "ERROR: RAC0720: Unable to mount remote share"
    - "The node product key needs to be activated for this device"
  counterexamples:
    - "Virtual media inserted"

- id: bmc-refused-action
  category: bmc
  action: repeat
  weight: 66
  summary: The BMC is busy, or refused an action.
  fix: Wait a minute and try again. If it stays, clear the BMC's job queue and reset the BMC.
  match:
    - "UnableToModifyDuringSystemPOST|InvalidOperationForSystemState"
    - "iDRAC is not ready"
    - "configuration job (?:is )?already (?:exists|running|created|scheduled)"
    - "Pending configuration values are already committed"
    - "insufficient resources for session"
    - '(?:Set Chassis Power Control to \S+|Set Chassis Boot Parameter \S+|Get Device ID command) failed'
    - "Unable to (?:get|set) Chassis Power"
    - "(?:Failed to set|Redfish set) (?:the )?boot (?:device|mode)"
    - '(?:Status code was|HTTP Error) [45]\d\d.*/redfish/v1'
    - '\bIDRAC\.\d[\d.]*\.(?:SYS|RAC|VRM)'
    - '\bBase\.\d[\d.]*\.(?:GeneralError|InternalError|ActionNotSupported|PropertyValueNotInList)'
    - "(?:Server|System|host) is already powered (?:ON|OFF).*(?:409|Conflict)"
    - "Unable to (?:perform|complete|run) the (?:requested |import or export )?(?:operation|method|action) because .*(?:job|Lifecycle|iDRAC|POST)"
    - "maximum number of (?:user )?sessions|SessionLimitExceeded"
    - "ComputerSystem's Members array is either empty or missing"
    - "Node busy|BMC (?:initialization|firmware update) in progress|Out of space.*ipmi|ServiceTemporarilyUnavailable"
    - 'Command failed to \w+ server, status code'
    - "Job queue not cleared"
  examples:
    - "iLO.2.14.UnableToModifyDuringSystemPOST"
    - "Error in open session response message : insufficient resources for session"
    - "iDRAC is not ready. The configuration values cannot be accessed. Please retry after a few minutes."
    - "A configuration job already exists."
    - "Pending configuration values are already committed, unable to perform another set operation."
    - "Set Chassis Power Control to Up/On failed: Node busy"
    - "Unable to get Chassis Power Status"
    - "Redfish set boot device failed for node 1a."
    - "Status code was 503 and not [200] for https://10.0.0.9/redfish/v1/Systems/1"
    - "IDRAC.2.8.SYS011"
    - "Base.1.8.InternalError"
    - "Server is already powered ON. (409 Conflict)"
    - "Unable to perform the import or export operation because there are pending attribute changes or a configuration job is in progress."
    - "The maximum number of user sessions is reached."
    - "ComputerSystem's Members array is either empty or missing"
    - "Command failed to On server, status code is: 409."
    - "Job queue not cleared, there was something wrong with your request."
  counterexamples:
    - "Set Boot Device to pxe"

- id: bmc-lacks-action
  category: bmc
  action: stop
  weight: 82
  summary: The BMC does not offer what was asked of it, or not at that address.
  fix: Check the scheme and the system's path in the BMC address, and the BMC's firmware and licence.
  match:
    - "No conductor service registered which supports driver"
    - 'The (?:attribute|action) \S+ is missing from the resource'
    - 'The property \S+ is a read.only property|PropertyNotWritable|PropertyUnknown|ActionParameter(?:NotSupported|Unknown|Missing)'
    - '(?:Chassis|Boot|Power)\b.* failed: (?:Command not supported in present state|Invalid (?:command|data field)|Insufficient privilege)'
    - 'Could not find the following interface in the .ironic|BMC driver \S+ requires'
    - "MalformedAttributeError|MissingAttributeError|UnknownDefaultError|ResourceMissingAtURI"
  examples:
    - "No conductor service registered which supports driver idrac-redfish"
    - "Set Chassis Power Control to Down/Off failed: Command not supported in present state"
    - "The attribute Actions/#ComputerSystem.Reset is missing from the resource /redfish/v1/Systems/1"
    - "Base.1.8.PropertyNotWritable"
    - "Could not find the following interface in the 'ironic.hardware.interfaces.boot' entrypoint: idrac-redfish-virtual-media."
    - "sushy.exceptions.MissingAttributeError"
  counterexamples:
    - "Chassis Power Control: Down/Off"

- id: bmc-request-refused
  category: bmc
  action: unclear
  weight: 46
  summary: A BMC answered a request with an error.
  fix: Repeat the request by hand with curl, and read the answer's @Message.ExtendedInfo.
  match:
    - 'Status code was [45]\d\d and not|HTTP Error [45]\d\d'
  needs:
    - '^"?url"?: \S+/redfish/v1'
  examples:
    - "Status code was 405 and not [200]\n\"url\": \"https://bmc.test/redfish/v1/Systems/1\""
  counterexamples:
    - "Status code was 200"

- id: node-locked
  category: api-conflict
  action: repeat
  weight: 52
  summary: Ironic was still busy with the host when the next request came.
  fix: Run the step again.
  match:
    - 'is locked by host \S+ please retry'
  examples:
    - "Node 1a is locked by host conductor, please retry after the current operation is completed."
  counterexamples:
    - "Node 1a released its lock"
