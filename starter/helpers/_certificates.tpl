{{/*
Notes in the root's Certificates what takes the place of a Certificate outside the mode certManager.
It runs once, so that all templates see one CA. The argument, which other helpers call CERTIFICATE, is a map of:

  root, key      the chart's context, and the key under certificates
  file           the Certificate's template; a CRD chart gives its namespace, name and secret instead
  authority      the Secret that contains the generated CA
  crdChartHasCA  whether the CRD chart renders that Secret
  type           the type of the source's own Secret for it, if it has one
  signers        the keys of the CAs above it
  staticCRDs     the CRDs in a crds/ folder that need its CA

It gains mode, secretName, caBundle and, for generate, what "generateCertificate" adds.
*/}}
{{- define "<CHARTNAME>.chartpack.prepareCertificate" }}
  {{- $root := .root }}
  {{- $values := index ($root.Values.certificates | default dict) .key | default dict }}
  {{- $mode := $values.mode | default "certManager" }}
  {{- $at := print "certificates." .key }}
  {{- if and $values.caBundle (ne $mode "existing") }}
    {{- fail (printf "%s.caBundle is for the mode existing: remove it, or set %[1]s.mode=existing" $at) }}
  {{- else if and $values.secretName (eq $mode "certManager") }}
    {{- fail (printf "%s.secretName is for the modes generate and existing: remove it, or set %[1]s.mode" $at) }}
  {{- end }}
  {{- if and (ne $mode "certManager") .file }}
    {{- $object := print (include (print $root.Template.BasePath "/" .file) $root) "\n" | fromYaml }}
    {{- if $object.kind }}
      {{- $_ := set (set . "spec" $object.spec) "secret" $object.spec.secretName }}
      {{- $_ := set (set . "name" $object.metadata.name) "namespace" ($object.metadata.namespace | default $root.Release.Namespace) }}
    {{- end }}
  {{- end }}
  {{- if and (ne $mode "certManager") .name }}
    {{- if and .staticCRDs $root.Values.crds.enabled }}
      {{- fail (printf "%s.mode: Helm does not render the crds/ folder, so it cannot give %s a CA; use the mode certManager, or set crds.enabled=false and apply the CRDs yourself with their caBundle" $at .staticCRDs) }}
    {{- end }}
    {{- $_ := set (set (set . "mode" $mode) "at" $at) "secretName" ($values.secretName | default .secret) }}
    {{- include (ternary "<CHARTNAME>.chartpack.generateCertificate" "<CHARTNAME>.chartpack.existingCertificate" (eq $mode "generate")) (list . $values) }}
    {{- /* The root must not come to contain itself. */}}
    {{- $_ := set $root "Certificates" (set ($root.Certificates | default dict) .key (omit . "root")) }}
  {{- end }}
{{- end }}

{{/*
(list CERTIFICATE VALUES)
*/}}
{{- define "<CHARTNAME>.chartpack.existingCertificate" }}
  {{- $certificate := first . }}
  {{- $bundle := (last .).caBundle | default "" }}
  {{- if $bundle }}
    {{- if not (contains "-----BEGIN" $bundle) }}{{ $bundle = nospace $bundle | b64dec }}{{ end }}
    {{- if or (contains "PRIVATE KEY" $bundle) (not (contains "-----BEGIN CERTIFICATE-----" $bundle)) }}
      {{- fail (printf "%s.caBundle must be certificates in PEM form and no key; pass it with --set-file %[1]s.caBundle=ca.crt" $certificate.at) }}
    {{- end }}
  {{- end }}
  {{- $live := lookup "v1" "Secret" $certificate.namespace $certificate.secretName }}
  {{- $annotations := ($live.metadata).annotations | default dict }}
  {{- if and (hasKey $annotations "chartpack/issued") (ne (get $annotations "helm.sh/resource-policy") "keep") (eq (get $annotations "meta.helm.sh/release-name") $certificate.root.Release.Name) }}
    {{- fail (printf "this release generated the Secret %s, so Helm would now delete it; set %s.secretName to a Secret of your own" $certificate.secretName $certificate.at) }}
  {{- end }}
  {{- $_ := set $certificate "caBundle" (b64enc $bundle | default (get ($live.data | default dict) "ca.crt")) }}
{{- end }}

{{/*
Gives CERTIFICATE its ca and the data and annotations of its Secret: (list CERTIFICATE VALUES).
No template can read a certificate, so annotations say what the live one was issued for, and until when.
*/}}
{{- define "<CHARTNAME>.chartpack.generateCertificate" }}
  {{- $certificate := first . }}
  {{- range $certificate.signers }}
    {{- if ne (toString (index $certificate.root.Values.certificates .).mode) "generate" }}
      {{- fail (printf "%s is signed by certificates.%s, which others trust: set certificates.%[2]s.mode=generate too" $certificate.at .) }}
    {{- end }}
  {{- end }}
  {{- include "<CHARTNAME>.chartpack.findAuthority" $certificate }}
  {{- $ca := $certificate.ca.data }}
  {{- $_ := set $certificate "caBundle" (get $ca "tls.crt") }}
  {{- with $spec := $certificate.spec }}
    {{- $unsupported := pick $spec "keystores" "additionalOutputFormats" "uris" "emailAddresses" "otherNames" "literalSubject" }}
    {{- if eq (toString ($spec.privateKey).encoding) "PKCS8" }}{{ $_ := set $unsupported "privateKey.encoding" true }}{{ end }}
    {{- range $field, $content := $unsupported }}
      {{- if $content }}{{ fail (printf "%s.mode: Helm cannot generate a certificate with %s; use the mode certManager or existing" $certificate.at $field) }}{{ end }}
    {{- end }}

    {{- $live := lookup "v1" "Secret" $certificate.namespace $certificate.secretName }}
    {{- $annotations := ($live.metadata).annotations | default dict }}
    {{- /* Taking it over would not do: cert-manager writes it again for as long as its Certificate is there. */}}
    {{- if and $live (not (hasKey $annotations "chartpack/issued")) (or (hasKey $annotations "cert-manager.io/certificate-name") (ne (get $annotations "meta.helm.sh/release-name") $certificate.root.Release.Name)) }}
      {{- fail (printf "the Secret %s/%s is cert-manager's or someone else's, so the chart cannot generate it; set %s.secretName to a name that is free, and give Helm 4 --force-conflicts to take over the caBundle" $certificate.namespace $certificate.secretName $certificate.at) }}
    {{- end }}

    {{- $names := $spec.dnsNames | default list }}
    {{- $addresses := $spec.ipAddresses | default list }}
    {{- $commonName := $spec.commonName | default (first $names) | default $certificate.name | trunc 64 }}
    {{- $request := toJson (list $commonName $names $addresses $certificate.caBundle) }}
    {{- $data := pick ($live.data | default dict) "tls.crt" "tls.key" }}
    {{- $expires := get $annotations "chartpack/expires" }}
    {{- if $spec.isCA }}
      {{- $data = pick $ca "tls.crt" "tls.key" }}
      {{- $expires = "" }}
    {{- else if or (ne (get $annotations "chartpack/issued") (print $request (toJson $data) | sha256sum)) (lt $expires (dateInZone "2006-01-02" (dateModify "8760h" now) "UTC")) }}
      {{- $issued := genSignedCert $commonName $addresses $names 3650 (buildCustomCert (get $ca "tls.crt") (get $ca "tls.key")) }}
      {{- $data = dict "tls.crt" (b64enc $issued.Cert) "tls.key" (b64enc $issued.Key) }}
      {{- $expires = dateInZone "2006-01-02" (dateModify "87600h" now) "UTC" }}
    {{- end }}
    {{- $_ := set $certificate "checksum" (print $request (toJson $data) | sha256sum) }}
    {{- $_ := set $certificate "annotations" (dict "chartpack/issued" $certificate.checksum "chartpack/expires" ($expires | default nil)) }}
    {{- $_ := set $certificate "data" (set $data "ca.crt" $certificate.caBundle) }}
    {{- /* A Secret's type cannot change. */}}
    {{- $_ := set $certificate "type" (or $live.type $certificate.type "kubernetes.io/tls") }}
  {{- end }}
{{- end }}

{{/*
Gives CERTIFICATE its ca: the one that another certificate has found, else the live one, else a new one.
*/}}
{{- define "<CHARTNAME>.chartpack.findAuthority" }}
  {{- $ca := dict }}
  {{- range .root.Certificates }}
    {{- if and .ca (eq .authority $.authority) }}{{ $ca = .ca }}{{ end }}
  {{- end }}
  {{- if not $ca }}
    {{- $data := (lookup "v1" "Secret" .root.Release.Namespace .authority).data | default dict }}
    {{- if not (and (get $data "tls.crt") (get $data "tls.key")) }}
      {{- if .crdChartHasCA }}
        {{- fail (printf "%s.mode: the CRD chart generates the CA, and its Secret %s/%s was not found; install that chart first with the same mode, or use the mode existing where Helm cannot look at the cluster" .at .root.Release.Namespace .authority) }}
      {{- end }}
      {{- $new := genCA (trunc -64 .authority) 36500 }}
      {{- $data = dict "tls.crt" (b64enc $new.Cert) "tls.key" (b64enc $new.Key) }}
    {{- end }}
    {{- $ca = dict "data" (pick $data "tls.crt" "tls.key") }}
  {{- end }}
  {{- $_ := set . "ca" $ca }}
{{- end }}

{{/*
A final step that drops the Certificate, and prints the Secrets that generate makes: (list CALL CERTIFICATE).
*/}}
{{- define "<CHARTNAME>.chartpack.replaceCertificate" }}
  {{- $call := first . }}
  {{- with $certificate := last . }}
    {{- if .data }}
      {{- /* They are hooks if the Certificate is one, but must outlive their event. */}}
      {{- $annotations := omit ($call.object.metadata.annotations | default dict) "helm.sh/hook-delete-policy" }}
      {{- $values := dict "type" .type "data" .data "labels" (.spec.secretTemplate).labels }}
      {{- $_ := set $values "annotations" (merge (deepCopy .annotations) ((.spec.secretTemplate).annotations | default dict) $annotations) }}
      {{- include "<CHARTNAME>.chartpack.add" (list $call (list "<CHARTNAME>.chartpack.tlsSecret" $values .secretName)) }}
      {{- include "<CHARTNAME>.chartpack.addAuthority" $ }}
    {{- end }}
  {{- end }}
  {{- $_ := set $call "deleted" true }}
{{- end }}

{{/*
A final step that prints a generated CA's Secret, in the first template that asks: (list CALL CERTIFICATE).
It is a Secret of its own, so that no pod mounts the CA's key.
*/}}
{{- define "<CHARTNAME>.chartpack.addAuthority" }}
  {{- $call := first . }}
  {{- $ca := (last .).ca }}
  {{- if and $ca (not (last .).crdChartHasCA) (eq ($ca.template | default $call.template) $call.template) }}
    {{- $_ := set $ca "template" $call.template }}
    {{- $metadata := set (pick $call.object.metadata "labels" "annotations") "namespace" $call.root.Release.Namespace }}
    {{- $id := print (index $call.root.Chart.Annotations "chartpack/home-namespace" | default "") "/" }}
    {{- $values := dict "type" "kubernetes.io/tls" "data" $ca.data }}
    {{- $owner := dict "root" $call.root "id" $id "object" (dict "metadata" $metadata) }}
    {{- include "<CHARTNAME>.chartpack.add" (list $owner (list "<CHARTNAME>.chartpack.tlsSecret" $values (last .).authority)) }}
  {{- end }}
{{- end }}

{{- define "<CHARTNAME>.chartpack.tlsSecret" }}
apiVersion: v1
kind: Secret
type: {{ quote (last .).type }}
data: {{ toJson (last .).data }}
{{- end }}

{{/*
A step that does what the object's annotations ask of cert-manager's CA injector: (list CALL ANYTHING).
*/}}
{{- define "<CHARTNAME>.chartpack.injectCA" }}
  {{- $object := (first .).object }}
  {{- $configs := list }}
  {{- range $object.webhooks }}{{ $configs = append $configs .clientConfig }}{{ end }}
  {{- with ((($object.spec).conversion).webhook).clientConfig }}{{ $configs = append $configs . }}{{ end }}
  {{- if eq $object.kind "APIService" }}{{ $configs = append $configs $object.spec }}{{ end }}
  {{- range $certificate := (first .).root.Certificates }}
    {{- range $annotation, $name := dict "cert-manager.io/inject-ca-from" .name "cert-manager.io/inject-ca-from-secret" .secret }}
      {{- if eq (get ($object.metadata.annotations | default dict) $annotation) (print $certificate.namespace "/" $name) }}
        {{- $_ := unset $object.metadata.annotations $annotation }}
        {{- range $configs }}
          {{- if not $certificate.caBundle }}
            {{- fail (printf "%s.caBundle is required, as %s %s needs the CA and Helm found no ca.crt in the Secret %s; pass it with --set-file %[1]s.caBundle=ca.crt" $certificate.at $object.kind $object.metadata.name $certificate.secretName) }}
          {{- end }}
          {{- /* The API server refuses an APIService that has both. */}}
          {{- $_ := unset (set . "caBundle" $certificate.caBundle) "insecureSkipTLSVerify" }}
        {{- end }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}

{{/*
A step for an object that names a certificate's Secret: (list CALL (list CERTIFICATE KEYS...)).
It follows the Secret's name, and its pods restart when a new certificate is generated.
*/}}
{{- define "<CHARTNAME>.chartpack.followCertificate" }}
  {{- $call := first . }}
  {{- $certificate := first (last .) }}
  {{- $found := dict }}
  {{- range rest (last .) }}{{ include "<CHARTNAME>.chartpack.renameCertificateSecret" (list $certificate $found $call.object .) }}{{ end }}
  {{- /* A Job's pod cannot change. */}}
  {{- if and $found $certificate.checksum $call.pod (not (has $call.object.kind (list "Job" "Pod"))) }}
    {{- $_ := set $call.pod "metadata" ($call.pod.metadata | default dict) }}
    {{- $annotation := print "checksum/" (print "certificate." $certificate.key | trunc 63 | trimAll "-_.") }}
    {{- include "<CHARTNAME>.chartpack.setTexts" (list $call.pod.metadata "annotations" (dict $annotation $certificate.checksum)) }}
  {{- end }}
{{- end }}

{{/*
Renames the Secret where KEYS lead from NODE, through every item of a list, and notes that in FOUND: (list CERTIFICATE FOUND NODE KEYS).
*/}}
{{- define "<CHARTNAME>.chartpack.renameCertificateSecret" }}
  {{- $certificate := first . }}
  {{- $found := index . 1 }}
  {{- $node := index . 2 }}
  {{- $keys := last . }}
  {{- if kindIs "slice" $node }}
    {{- range $node }}{{ include "<CHARTNAME>.chartpack.renameCertificateSecret" (list $certificate $found . $keys) }}{{ end }}
  {{- else if kindIs "map" $node }}
    {{- $content := get $node (first $keys) }}
    {{- if rest $keys }}
      {{- include "<CHARTNAME>.chartpack.renameCertificateSecret" (list $certificate $found $content (rest $keys)) }}
    {{- else if kindIs "slice" $content }}
      {{- if and (has $certificate.secret $content) (has "secrets" ($node.resources | default list)) (ne $certificate.secret $certificate.secretName) }}
        {{- /* The name may also be that of another resource of the rule. */}}
        {{- $_ := set $node (first $keys) (append (ternary (without $content $certificate.secret) $content (eq (len $node.resources) 1)) $certificate.secretName) }}
      {{- end }}
    {{- else if eq (toString $content) $certificate.secret }}
      {{- $_ := set $node (first $keys) $certificate.secretName }}
      {{- $_ := set $found "secret" true }}
    {{- end }}
  {{- end }}
{{- end }}
