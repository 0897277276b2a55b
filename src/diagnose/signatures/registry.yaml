- id: registry-login-refused
  category: registry-auth
  action: stop
  weight: 78
  summary: The registry refuses the credentials, or there are none for it.
  fix: >-
    Test with `podman pull --authfile PULL_SECRET IMAGE`. Renew the pull secret, or add this registry's credentials to
    it.
  match:
    - "unauthorized: (?:authentication required|access to the requested resource|incorrect username|Please login|The client does not have|Invalid credentials|not authorized|Could not find robot|unauthorized to access|HTTP Basic)"
    - "invalid username/password"
    - "unable to retrieve auth token"
    - "no basic auth credentials"
    - "Please login to the Red Hat Registry"
    - '(?:manifest|image|blob|pull|registry|docker).*: (?:authentication required|unauthorized\b)'
    - "failed to authorize: .*40[13]"
    - "(?:Requesting bearer token|requesting bear token): .*40[13]"
    - "(?:/v2/|pulling|pull image).*401 Unauthorized"
    - "Login failed.*registry|registry.*login (?:attempt )?.*failed"
    - "Error logging in(?:to| to)"
    - "Error: authenticating creds for|error getting credentials"
    - "unable to (?:read|retrieve|upload|push).*: (?:unauthorized|denied)"
    - '(?:/v2/|pulling from host|reading manifest|pinging container registry).*(?:403 Forbidden|401 Unauthorized|403 \(Forbidden\))'
    - 'no (?:auth|credentials) found for \S+|not logged into \S+'
    - '/v2/\S+ denied: denied'
    - '"(?:GET|HEAD|PUT|POST) /v2/\S+/(?:manifests|blobs)/\S+ HTTP/[\d.]+" 40[13] '
    - '"code": ?"(?:UNAUTHORIZED|DENIED)"'
    - '(?:HTTP Error|Status code was) 40[13]\b.*/v2/'
  examples:
    - "reading manifest 4.19 in quay.io/lab/release: unauthorized: authentication required"
    - "unable to retrieve auth token: invalid username/password"
    - "no basic auth credentials"
    - "Please login to the Red Hat Registry using your Customer Portal credentials."
    - "failed to authorize: failed to fetch anonymous token: unexpected status: 401 Unauthorized"
    - "Requesting bearer token: invalid status code from registry 403 (Forbidden)"
    - 'Head "https://r.test/v2/a/manifests/1": 401 Unauthorized'
    - "Error response from daemon: registry login attempt to https://r.test failed"
    - 'Error logging into "r.test"'
    - 'Error: authenticating creds for "r.test"'
    - "error: unable to push r.test/a: failed to upload blob: denied"
    - "Error: not logged into r.test"
    - 'Head "https://ghcr.lab.test/v2/a/manifests/1": denied: denied'
    - '"GET /v2/a/manifests/1 HTTP/1.1" 401 87'
    - '{"errors":[{"code":"UNAUTHORIZED"}]}'
    - "Status code was 401 and not [200] from https://r.test/v2/"
  counterexamples:
    - "Login Succeeded!"

- id: pull-secret-invalid
  category: registry-auth
  action: stop
  weight: 86
  summary: The pull secret is missing, malformed, or lacks a registry.
  fix: Download the pull secret again, check it with `jq .auths`, and put it on one line in single quotes.
  match:
    - "pullSecret: (?:Invalid|Required) value"
    - "The pull secret is not set"
    - "(?:invalid|malformed|failed to (?:parse|validate|decode)|error (?:parsing|reading)) (?:the )?pull.?secret"
    - "pull secret (?:must contain|does not contain|is missing|for new cluster is invalid)"
    - "(?:error )?(?:getting username and password|reading JSON file .*(?:auth|config|pull).*json|unable to load --registry-config)"
    - "oreg_auth_user and oreg_auth_password must be provided"
    - "illegal base64 data.*(?:auth|pull.?secret)|(?:auths|pull.?secret).*illegal base64 data"
    - '(?:bootkube|release-image\S*)\.sh\[\d+\]: .*illegal base64 data'
    - "Invalid auth configuration file|unable to parse auth field"
  unless:
    - "reserved"
  examples:
    - 'invalid "install-config.yaml" file: pullSecret: Invalid value: "x": auths required'
    - "The pull secret is not set"
    - "invalid pull secret, 'auth' fiels of 'r.test' is not base64 decodable"
    - 'pull secret must contain auth for "quay.io"'
    - "error getting username and password: 1 error occurred"
    - "oreg_auth_user and oreg_auth_password must be provided when deploying openshift-enterprise"
    - "auths in the pull secret: illegal base64 data at input byte 4"
    - "release-image-download.sh[90]: Error: illegal base64 data at input byte 4"
    - "Invalid auth configuration file"
  counterexamples:
    - "Loading Pull Secret..."

- id: registry-access-denied
  category: registry-auth
  action: stop
  weight: 62
  summary: >-
    The registry denies access: the repository needs a login, or does not exist.
  fix: Check the image's name, then log in to the registry or add it to the pull secret.
  match:
    - "requested access to the resource is denied"
    - "pull access denied"
    - "denied: (?:access forbidden|Permission|Your authorization token)"
    - "insufficient_scope"
  examples:
    - "pull access denied for lab/tool, repository does not exist or may require 'docker login'"
    - "denied: requested access to the resource is denied"
    - "denied: access forbidden"
    - "server message: insufficient_scope: authorization failed"
  counterexamples:
    - "access granted"

- id: image-missing
  category: image-pull
  action: stop
  weight: 77
  summary: The registry does not have the image.
  fix: Check the image's name and tag with `skopeo inspect`. With a mirror, copy this exact release into it again.
  match:
    - "manifest unknown"
    - 'manifest for \S+ not found'
    - "name unknown: |repository name not known to registry"
    - '(?:image|tag|repository) \S+ not found(?! locally|\. Downloading)'
    - "failed to resolve reference.*: not found"
    - 'Tag \S+ was deleted or has expired'
    - "no (?:matching manifest for|image found in (?:manifest list|image index) for)"
    - "blob unknown"
    - "unknown blob"
    - "One or more required container images are not available"
    - "One or more required Docker images are not available"
    - "(?:pull|pulling|Error).*no such image"
    - "invalid reference format"
    - "short-name .*did not resolve"
    - 'Error: image \S+ not found|image not known'
    - 'no image tag "\S+ exists in the release image'
  unless:
    - "repository '(?:https?|git|ssh):"
  examples:
    - "reading manifest sha256:ab in mirror.lab.test/ocp: manifest unknown"
    - "manifest for r.test/a:1 not found"
    - "name unknown: repository name not known to registry"
    - "Error: image lab/tool:1 not found"
    - 'failed to resolve reference "r.test/a:1": r.test/a:1: not found'
    - "Tag 4.19 was deleted or has expired. To pull, revive via time machine"
    - "no matching manifest for linux/s390x in the manifest list entries"
    - "blob unknown to registry"
    - "error pulling image configuration: unknown blob"
    - "One or more required container images are not available:"
    - "One or more required Docker images are not available:"
    - "Error: No such image: lab/tool:1"
    - "invalid reference format"
    - 'short-name "tool" did not resolve to an alias and no unqualified-search registries are defined'
    - "lab/tool: image not known"
    - 'error: no image tag "widgets" exists in the release image r.test/release:4.19'
  counterexamples:
    - "Writing manifest to image destination"
    - "fatal: repository 'https://git.example/lab/site.git/' not found"

- id: registry-passing-fault
  category: image-pull
  action: repeat
  weight: 70
  summary: The registry is overloaded, limits the rate, or broke off a download.
  fix: Try again later. Log in to raise a rate limit, or use a local mirror.
  match:
    - "toomanyrequests"
    - "reached your (?:unauthenticated )?pull rate limit"
    - 'received unexpected HTTP status: 5\d\d'
    - '(?:blob|manifest|registry).*(?:invalid status code from registry|StatusCode:) (?:5\d\d|429)'
    - "too many requests to (?:registry|https?:)"
    - "(?:blob|layer|pull|copying).*unexpected EOF"
    - "(?:writing|reading|storing) blob.*(?:connection reset|timed out|timeout)"
    - "Digest did not match"
    - "pull QPS exceeded"
    - "(?:extract layer|reading blob|writing blob|copying layer).*stream error: stream ID"
    - "(?:ApplyLayer|processing tar file).*(?:invalid tar header|unexpected EOF)|filesystem layer verification failed"
  clearedBy:
    - '(?:Finished|Started) (?:release-image\.service - )?Download the OpenShift Release Image'
  examples:
    - "toomanyrequests: You have reached your pull rate limit."
    - "received unexpected HTTP status: 503 Service Unavailable"
    - "reading blob sha256:ab: invalid status code from registry 502 (Bad Gateway)"
    - "too many requests to registry"
    - 'writing blob: storing blob to file "/var/tmp/1": happened during read: unexpected EOF'
    - "reading blob sha256:ab: read tcp 10.0.0.5:4000->192.0.2.1:443: read: connection reset by peer"
    - "Digest did not match, expected sha256:ab, got sha256:cd"
    - "pull QPS exceeded"
    - "failed to extract layer sha256:ab: stream error: stream ID 9; INTERNAL_ERROR"
    - "filesystem layer verification failed for digest sha256:ab"
  counterexamples:
    - "Copying blob 4f4f done"

- id: registry-misconfigured
  category: image-pull
  action: stop
  weight: 70
  summary: The registry is down, or is not set up as the host expects.
  fix: >-
    Check that the registry runs on that port and speaks HTTPS, and check the mirrors and signature policy in
    /etc/containers.
  match:
    - "/v2/.*server gave HTTP response to HTTPS client"
    - '/v2/"?: dial tcp [^ ]+: (?:connect|getsockopt): connection refused'
    - "Source image rejected"
    - "is rejected by policy"
    - 'registry \S+ is blocked'
    - "error loading registries"
    - "does not support v2 API"
  unless:
    - ":443: connect: connection refused"
  examples:
    - 'Get "https://mirror.lab.test:5000/v2/": http: server gave HTTP response to HTTPS client'
    - 'Get "https://mirror.lab.test:5000/v2/": dial tcp 10.0.0.2:5000: connect: connection refused'
    - "Source image rejected: A signature was required, but no signature exists"
    - "Running image docker://r.test/a:1 is rejected by policy."
    - "registry r.test is blocked in /etc/containers/registries.conf"
    - 'error loading registries configuration "/etc/containers/registries.conf"'
    - 'endpoint "https://r.test" does not support v2 API'
  counterexamples:
    - "GET /v2/ 200"

- id: image-pull-failed
  category: image-pull
  means: waiting
  action: unclear
  weight: 48
  summary: An image could not be pulled.
  fix: Pull the quoted image by hand on that host, with `podman pull` or `crictl pull`, to see the registry's answer.
  match:
    - "ErrImagePull|ImagePullBackOff|ErrImageNeverPull"
    - '(?:failed|unable) to (?:pull|download|fetch|load) (?:and unpack |sandbox |container |the )?(?:release )?images?\b'
    - "Back-off pulling image"
    - 'error pulling (?:image|candidate|\S+/\S)'
    - "Error: (?:initializing|copying system image from|unable to pull)"
    - '\[ERROR ImagePull\]'
    - "Image download failed|download failed from (?:public|private)"
    - "Failed to fetch container images needed"
    - 'unable to read image \S+'
    - "Mirrors also failed"
    - 'Failed to start (?:release-image\.service - )?Download the OpenShift Release Image'
  tasks:
    - "[Dd]ownload.?container|[Dd]ownload images|[Pp]re-?pull"
  clearedBy:
    - 'Successfully pulled image|(?:Finished|Started) (?:release-image\.service - )?Download the OpenShift Release Image'
  examples:
    - "Warning Failed kubelet Error: ImagePullBackOff"
    - 'Failed to pull image "r.test/a:1"'
    - 'Back-off pulling image "r.test/a:1"'
    - "Error pulling image r.test/a:1"
    - "Error: initializing source docker://r.test/a:1"
    - "[ERROR ImagePull]: exit status 1"
    - "Image download failed: r.test/a:1"
    - "Failed to fetch container images needed for installation from r.test/a"
    - "error: unable to read image r.test/a:1"
    - "(Mirrors also failed: [m.test/a:1: no answer])"
    - "Failed to start Download the OpenShift Release Image."
  counterexamples:
    - 'Successfully pulled image "quay.io/lab/tool"'
