- id: certificate-not-yet-valid
  category: clock
  action: stop
  weight: 90
  watch: lasting
  summary: A certificate is not valid yet, so a clock is wrong.
  fix: >-
    Compare `date -u` on this machine, the hosts and their BMCs. Set the hardware clocks to UTC and give the hosts an
    NTP server.
  match:
    - 'current time \S+ is before'
    - "certificate is not yet valid"
    - 'Release file for \S+ is not valid yet'
    - "certificate .*has been issued in the future"
    - "Token used before issued"
  examples:
    - "x509: certificate has expired or is not yet valid: current time 2020-01-01T00:00:00Z is before 2025-03-01T10:00:00Z"
  counterexamples:
    - "current time 2025-03-03T00:00:00Z is after 2025-03-02T10:00:00Z"

- id: clock-skew
  category: clock
  action: stop
  weight: 70
  summary: The hosts' clocks are not in step.
  fix: Give every host a reachable NTP server, and check with `chronyc tracking`.
  match:
    - "clocks? (?:is|are) not synchronized"
    - "couldn't synchronize with any NTP server"
    - 'clock difference against peer \S+ is too high'
    - "prober found high clock drift"
    - "Clock skew (?:too great|detected)"
    - "no server suitable for synchronization found"
    - "No suitable source for synchronisation"
    - 'time (?:is )?not (?:in )?sync(?:hronized)?\b'
    - "RequestTimeTooSkewed"
    - "(?:Failed|Timed out) .*(?:waiting for|to) (?:time|clock|NTP|chrony) sync"
    - "signature .*was (?:created|made) .* in the future"
    - 'not yet valid \(invalid for another'
    - "token is not valid yet|token (?:was )?issued in the future"
    - 'System clock wrong by -?\d{3,}|clock (?:is|was) (?:skewed|out of sync)|time difference (?:between|of) .*(?:exceeds|too (?:large|great))'
    - "Host's clock is not synchronized|Signature not yet current"
    - 'time stamp \S+ \S+ is \d{2,}(?:\.\d+)? s in the future'
    - "clock skew detected on|No time sync service is running|Can.t synchronise: no (?:selectable|majority)"
    - "NTP (?:is )?not (?:synced|synchroni[sz]ed)"
  clearedBy:
    - 'Host NTP is synced|Selected source \S+|clock is synchronized with'
    - "System clock was stepped by"
  examples:
    - "Cluster validation: Hosts' clocks are not synchronized (there's more than a 4 minutes gap between clocks)"
  counterexamples:
    - "System clock synchronized: yes"

- id: certificate-expired
  category: certificate
  action: stop
  weight: 76
  summary: A certificate has expired.
  fix: >-
    See whose it is with `openssl s_client -connect HOST:PORT`, and renew it. If it should still be valid, check this
    host's clock.
  match:
    - "certificate has expired"
    - "Peer's Certificate has expired"
    - "client certificate is expired"
    - "certificates found to be expired"
    - 'certificate\(s\) with their issuer expired'
    - "tls: expired certificate"
    - 'client certificate in \S+ is expired'
    - 'certificates? (?:is|are) expired\b|SEC_ERROR_EXPIRED_CERTIFICATE'
  examples:
    - "curl: (60) SSL certificate problem: certificate has expired"
  counterexamples:
    - "certificate expires in 364 days"

- id: certificate-not-trusted
  category: certificate
  action: stop
  weight: 66
  summary: A server's certificate is signed by an authority that the client does not trust.
  fix: Add that authority to the client's trust store (for OpenShift, additionalTrustBundle in install-config.yaml).
  match:
    - "certificate signed by unknown authority"
    - "CERTIFICATE_VERIFY_FAILED|certificate verify failed"
    - "SSL certificate problem"
    - "unable to get local issuer certificate"
    - "self.signed certificate in certificate chain"
    - "Peer's Certificate issuer (?:is not recognized|has been marked as not trusted)"
    - "Peer certificate cannot be authenticated"
    - "Failed to validate the SSL certificate"
    - "server certificate verification failed"
    - "The certificate is NOT trusted"
    - "PKIX path building failed"
    - "SEC_ERROR_(?:UNKNOWN|UNTRUSTED)_ISSUER|unable to verify the first certificate"
    - "The server uses a certificate signed by (?:an )?unknown authority"
    - 'cannot verify \S+ certificate, issued by'
    - 'Curl error \((?:60|77|58)\)|curl: \((?:60|77|58)\)|curl#(?:60|77) -'
    - "certificate (?:is not trusted|verification failed)|invalid peer certificate: "
  clearedBy:
    - 'Still waiting for the Kubernetes API: .*(?:dial tcp [\d[]|: EOF)'
  examples:
    - 'Get "https://mirror.lab.test/v2/": x509: certificate signed by unknown authority'
  counterexamples:
    - "Certificate added to the trust store"

- id: certificate-wrong-name
  category: certificate
  action: stop
  weight: 72
  summary: A certificate does not cover the name or address that was dialled.
  fix: Issue the certificate again with that name among its subject alternative names, or dial a name that it has.
  match:
    - 'certificate is valid for .*, not \S'
    - "certificate is not valid for any names"
    - "doesn't contain any IP SANs"
    - "certificate relies on legacy Common Name"
    - 'hostname \S+ doesn''t match'
    - "no alternative certificate subject name matches"
    - "requested domain name does not match the server's certificate"
    - 'Hostname mismatch, certificate is not valid for|IP address mismatch, certificate|certificate common name \S+ doesn.t match|SSL_ERROR_BAD_CERT_DOMAIN'
  examples:
    - "x509: certificate is valid for a.lab.test, not b.lab.test"
  counterexamples:
    - "certificate is valid for 365 days"

- id: certificate-unusable
  category: certificate
  action: stop
  weight: 66
  summary: A certificate or its key is missing or cannot be read.
  fix: Check the file with `openssl x509 -noout -text`, and that the key belongs to it.
  match:
    - "private key does not match public key"
    - "failed to find any PEM data"
    - '(?:unable to|could not|failed to|error) (?:load|parse|read|loading|parsing) (?:client |server |the |CA |root )*(?:certificate|cert\b|key pair)'
    - "data does not contain any valid RSA or ECDSA certificates"
    - "x509: (?:malformed|invalid signature|certificate specifies an incompatible|cannot verify signature)"
    - "additionalTrustBundle: Invalid value"
    - 'open \S+\.(?:crt|pem): no such file'
    - 'CA certificate \S+ doesn''t exist on CA host'
    - "Failure while verifying system_local_ca"
    - "key values mismatch"
    - 'ssl\.SSLError.*(?:PEM lib|KEY_VALUES_MISMATCH)|PEM routines'
    - 'certificate (?:file )?\S+ (?:does not exist|not found)'
    - '\.(?:pem|crt|key)\W{0,3}: (?:Cannot stat|stat impossible)|cannot stat \S+\.(?:pem|crt)\b'
    - "The certificate does not match the key"
    - "(?:ee|ca) key too small|ca md too weak|insecure algorithm SHA1-RSA|x509: negative serial number|certificate signature failure"
    - 'Can(?:''t|not) open \S+\.(?:pem|crt|key) for reading'
    - "TXT_DB error number"
    - '\.(?:certFile|keyFile|clientCA): Invalid value'
    - "private key type does not match"
    - '\.(?:pem|crt) (?:not found|does not exist)'
  unless:
    - 'kubelet-client-current|/etc/kubernetes/pki/ca\.crt'
    - "static-pod-(?:certs|resources)|/var/run/secrets/|/etc/tls/private|serving-cert"
  examples:
    - "tls: private key does not match public key"
    - "tar: node-a.pem: Cannot stat: No such file or directory"
  counterexamples:
    - "Loaded a new cert/key pair"

- id: tls-handshake-refused
  category: certificate
  action: unclear
  weight: 32
  summary: The two ends could not agree on TLS.
  fix: Run `openssl s_client -connect HOST:PORT` from the client, and compare certificates and protocol versions.
  match:
    - "remote error: tls: (?:bad certificate|unknown certificate|handshake failure|protocol version)"
    - "SSL: (?:WRONG_VERSION_NUMBER|SSLV3_ALERT|TLSV1_ALERT|UNSUPPORTED_PROTOCOL|DH_KEY_TOO_SMALL)"
    - "sslv3 alert handshake failure|tlsv1 alert protocol version|unsafe legacy renegotiation disabled"
  unless:
    - "TLS handshake error from"
  examples:
    - "rpc error: remote error: tls: bad certificate"
  counterexamples:
    - "http: TLS handshake error from 10.0.0.1:4000: remote error: tls: bad certificate"
