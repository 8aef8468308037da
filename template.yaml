AWSTemplateFormatVersion: "2010-09-09"
Description: Fenceline, geofencing from GPS pings to signed webhooks.

# LanguageExtensions resolves parameters before SAM runs, so that changing one publishes new function versions.
# It refuses the policy RetainExceptOnCreate.
Transform: [AWS::LanguageExtensions, AWS::Serverless-2016-10-31]

Parameters:
  StreamMode:
    Type: String
    Default: ON_DEMAND
    AllowedValues: [ON_DEMAND, PROVISIONED]
    Description: On demand, the stream scales by itself. Provisioned, it is cheaper.
  StreamShards:
    Type: Number
    Default: 4
    MinValue: 1
    Description: The size of a provisioned stream. A shard takes 1,000 records a second.
  BatchesPerShard:
    Type: Number
    Default: 1
    MinValue: 1
    MaxValue: 10
    Description: How many batches of one stream shard are evaluated, or dispatched, at once.
  BatchWindowSeconds:
    Type: Number
    Default: 0
    MinValue: 0
    MaxValue: 60
    Description: How long pings gather before they are evaluated. An asset's pings of one batch share one write.
  AssetTtlSeconds:
    Type: Number
    Default: 2592000
    MinValue: 300
    MaxValue: 315360000
    Description: How long an asset may be silent before it leaves its fences.
  HistoryDays:
    Type: Number
    Default: 90
    MinValue: 1
    MaxValue: 3650
    Description: How long events, visits and deliveries are kept.
  TrackDays:
    Type: Number
    Default: 30
    MinValue: 0
    MaxValue: 3650
    Description: How long pings are kept. With 0 there is no track, and a late ping changes nothing.
  MaxSpeedKph:
    Type: Number
    Default: 1200
    MinValue: 0
    Description: The highest speed that is believed, as a whole number. 0 turns the jump rule off.
  OfflineAfterSeconds:
    Type: String
    Default: "0"
    AllowedPattern: '0|[6-9]\d|[1-9]\d{2,7}'
    ConstraintDescription: must be 0, or at least 60
    Description: How long an asset may be unheard before it publishes offline. 0 turns that off.
  RetrySeconds:
    Type: String
    Default: 5,30,180,1080,6480
    AllowedPattern: '\d{1,5}(,\d{1,5})*'
    Description: The wait before each retry of a webhook, each at most 36000.
  AllowPrivateWebhooks:
    Type: String
    Default: "false"
    AllowedValues: ["true", "false"]
    Description: Whether webhooks may go to plain http and to private addresses.
  EventBusName:
    Type: String
    Default: ""
    AllowedPattern: '[\w./-]{0,256}'
    ConstraintDescription: must be the name of a bus in this account and region, not its ARN
    Description: An EventBridge bus of the Classic kind, with rules and targets, that gets every event. It must exist.
  MaxSenders:
    Type: Number
    Default: 5 # A new account may run only ten functions at once.
    MinValue: 2
    MaxValue: 1000
    Description: The most send functions at once, so that slow subscribers cannot use up the account's concurrency.
  FenceMemoryMegabytes:
    Type: Number
    Default: 2048
    MinValue: 1024
    MaxValue: 10240
    Description: Memory of the functions that hold fences, which are evaluate, sweep and admin.
  ApiRequestsPerSecond:
    Type: Number
    Default: 2000
    MinValue: 1
    Description: API Gateway answers 429 above this rate, for each route.
  ApiBurstRequests:
    Type: Number
    Default: 1250 # The quota in the regions that allow least.
    MinValue: 1
    Description: How many requests may arrive at once, for each route.
  LogRetentionDays:
    Type: Number
    Default: 30
    AllowedValues: [1, 3, 5, 7, 14, 30, 60, 90, 180, 365, 731, 1827, 3653]
    Description: How long logs are kept.
  AlarmEmail:
    Type: String
    Default: ""
    AllowedPattern: '([^@\s]+@[^@\s]+)?'
    Description: An address that alarms notify, once it has confirmed its subscription.
  AlarmTopicArn:
    Type: String
    Default: ""
    AllowedPattern: "(arn:.+:sns:.+)?"
    Description: An SNS topic of your own that alarms notify, beside the stack's.
  DataOnStackDeletion:
    Type: String
    Default: keep
    AllowedValues: [keep, delete]
    Description: What becomes of the tables, buckets and logs when the stack is deleted.

Conditions:
  OnDemand: !Equals [!Ref StreamMode, ON_DEMAND]
  HasBatchWindow: !Not [!Equals [!Ref BatchWindowSeconds, "0"]]
  HasAlarmEmail: !Not [!Equals [!Ref AlarmEmail, ""]]
  HasAlarmTopic: !Not [!Equals [!Ref AlarmTopicArn, ""]]
  KeepData: !Equals [!Ref DataOnStackDeletion, keep]

# No parameter belongs here. LanguageExtensions resolves none under Globals, so changing it would publish no version
# and the live functions would keep the old value. Each function therefore lists the settings itself.
Globals:
  Function:
    CodeUri: functions/aws/target/fenceline-lambda.jar
    Runtime: java25
    Architectures: [arm64]
    AutoPublishAlias: live
    AutoPublishAliasAllProperties: true
    SnapStart:
      ApplyOn: PublishedVersions
    LoggingConfig:
      LogFormat: JSON
      # Leaves out Lambda's own lines for each invocation, which would cost more than the ingest function's time.
      SystemLogLevel: WARN
    Environment:
      Variables:
        FENCELINE_STACK_NAME: !Ref AWS::StackName

# Each function has a role of its own with one policy. A statement whose Sid starts with "Lambda" is used by
# Lambda on the function's behalf; tests check the others against the calls that the code really makes.
# The three ways to read a table by key show the same rows, so they are granted together.
# Lambda drops the snapshot of a function that is idle for 14 days, so KeepSnapshot gives each an empty task.
# A function goes live after the one that reads what it writes, so that in an upgrade none meets a newer format.
Resources:
  # ---- The API. Every route takes any method, so the functions answer browsers' preflights. With a CorsConfiguration,
  # the gateway would ignore their headers.

  Api:
    Type: AWS::Serverless::HttpApi
    Properties:
      DefaultRouteSettings:
        ThrottlingRateLimit: !Ref ApiRequestsPerSecond
        ThrottlingBurstLimit: !Ref ApiBurstRequests
      AccessLogSettings:
        DestinationArn: !GetAtt ApiLogs.Arn
        # The route, never the path or query: /osmand/{key} and /traccar/{key} carry a key.
        Format: '{"id":"$context.requestId","ip":"$context.identity.sourceIp","method":"$context.httpMethod","route":"$context.routeKey","status":"$context.status","fn":"$context.integration.status","ms":"$context.responseLatency"}'

  ApiLogs:
    Type: AWS::Logs::LogGroup
    DeletionPolicy: !If [KeepData, Retain, Delete]
    UpdateReplacePolicy: !If [KeepData, Retain, Delete]
    Properties:
      RetentionInDays: !Ref LogRetentionDays

  # ---- Data in flight. It goes with the stack, since a kept stream would be billed long after its records expired.

  PingStream:
    Type: AWS::Kinesis::Stream
    DeletionPolicy: Delete
    UpdateReplacePolicy: Delete
    Properties:
      StreamModeDetails:
        StreamMode: !Ref StreamMode
      ShardCount: !If [OnDemand, !Ref AWS::NoValue, !Ref StreamShards]
      RetentionPeriodHours: 24
      StreamEncryption: {EncryptionType: KMS, KeyId: alias/aws/kinesis}

  DeliveryQueue:
    Type: AWS::SQS::Queue
    DeletionPolicy: Delete
    UpdateReplacePolicy: Delete
    Properties:
      FifoQueue: true
      DeduplicationScope: messageGroup
      FifoThroughputLimit: perMessageGroupId
      SqsManagedSseEnabled: true
      MessageRetentionPeriod: 1209600
      VisibilityTimeout: 360
      # Only a safety net: the sender gives up by itself, and a message spends receives while it waits behind another.
      RedrivePolicy: {deadLetterTargetArn: !GetAtt DeadLetterQueue.Arn, maxReceiveCount: 1000}

  DeadLetterQueue:
    Type: AWS::SQS::Queue
    DeletionPolicy: Delete
    UpdateReplacePolicy: Delete
    Properties:
      FifoQueue: true
      DeduplicationScope: messageGroup
      FifoThroughputLimit: perMessageGroupId
      SqsManagedSseEnabled: true
      MessageRetentionPeriod: 1209600
      VisibilityTimeout: 360

  # ---- Data at rest. DynamoDB encrypts every table. "SSEEnabled: true" would only choose a key of the account's, which
  # may not exist yet when the first table is created. False is spelt out, since an update that drops the property fails.

  AssetsTable:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: !If [KeepData, Retain, Delete]
    UpdateReplacePolicy: !If [KeepData, Retain, Delete]
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions:
        - {AttributeName: pk, AttributeType: S}
        - {AttributeName: ownerShard, AttributeType: S}
        - {AttributeName: asset, AttributeType: S}
        - {AttributeName: dueShard, AttributeType: "N"}
        - {AttributeName: wakeAt, AttributeType: "N"}
      KeySchema: [{AttributeName: pk, KeyType: HASH}]
      GlobalSecondaryIndexes:
        - IndexName: byOwner
          KeySchema: [{AttributeName: ownerShard, KeyType: HASH}, {AttributeName: asset, KeyType: RANGE}]
          Projection: {ProjectionType: KEYS_ONLY}
        - IndexName: byDueTime
          KeySchema: [{AttributeName: dueShard, KeyType: HASH}, {AttributeName: wakeAt, KeyType: RANGE}]
          Projection: {ProjectionType: KEYS_ONLY}
      StreamSpecification: {StreamViewType: NEW_IMAGE}
      TimeToLiveSpecification: {AttributeName: expires, Enabled: true}
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true}
      SSESpecification: {SSEEnabled: false}

  KeysTable:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: !If [KeepData, Retain, Delete]
    UpdateReplacePolicy: !If [KeepData, Retain, Delete]
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions: [{AttributeName: pk, AttributeType: S}, {AttributeName: sk, AttributeType: S}]
      KeySchema: [{AttributeName: pk, KeyType: HASH}, {AttributeName: sk, KeyType: RANGE}]
      TimeToLiveSpecification: {AttributeName: expires, Enabled: true}
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true}
      SSESpecification: {SSEEnabled: false}

  AuditTable:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: !If [KeepData, Retain, Delete]
    UpdateReplacePolicy: !If [KeepData, Retain, Delete]
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions: [{AttributeName: pk, AttributeType: S}, {AttributeName: sk, AttributeType: S}]
      KeySchema: [{AttributeName: pk, KeyType: HASH}, {AttributeName: sk, KeyType: RANGE}]
      TimeToLiveSpecification: {AttributeName: expires, Enabled: true}
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true}
      SSESpecification: {SSEEnabled: false}

  CataloguesTable:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: !If [KeepData, Retain, Delete]
    UpdateReplacePolicy: !If [KeepData, Retain, Delete]
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions: [{AttributeName: pk, AttributeType: S}, {AttributeName: sk, AttributeType: S}]
      KeySchema: [{AttributeName: pk, KeyType: HASH}, {AttributeName: sk, KeyType: RANGE}]
      TimeToLiveSpecification: {AttributeName: expires, Enabled: true}
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true}
      SSESpecification: {SSEEnabled: false}

  SubscriptionsTable:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: !If [KeepData, Retain, Delete]
    UpdateReplacePolicy: !If [KeepData, Retain, Delete]
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions: [{AttributeName: pk, AttributeType: S}, {AttributeName: sk, AttributeType: S}]
      KeySchema: [{AttributeName: pk, KeyType: HASH}, {AttributeName: sk, KeyType: RANGE}]
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true}
      SSESpecification: {SSEEnabled: false}

  EventsTable:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: !If [KeepData, Retain, Delete]
    UpdateReplacePolicy: !If [KeepData, Retain, Delete]
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions: [{AttributeName: pk, AttributeType: S}, {AttributeName: sk, AttributeType: S}]
      KeySchema: [{AttributeName: pk, KeyType: HASH}, {AttributeName: sk, KeyType: RANGE}]
      TimeToLiveSpecification: {AttributeName: expires, Enabled: true}
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true}
      SSESpecification: {SSEEnabled: false}

  OccupancyTable:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: !If [KeepData, Retain, Delete]
    UpdateReplacePolicy: !If [KeepData, Retain, Delete]
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions: [{AttributeName: pk, AttributeType: S}, {AttributeName: sk, AttributeType: S}]
      KeySchema: [{AttributeName: pk, KeyType: HASH}, {AttributeName: sk, KeyType: RANGE}]
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true}
      SSESpecification: {SSEEnabled: false}

  DeliveriesTable:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: !If [KeepData, Retain, Delete]
    UpdateReplacePolicy: !If [KeepData, Retain, Delete]
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions: [{AttributeName: pk, AttributeType: S}, {AttributeName: sk, AttributeType: S}]
      KeySchema: [{AttributeName: pk, KeyType: HASH}, {AttributeName: sk, KeyType: RANGE}]
      TimeToLiveSpecification: {AttributeName: expires, Enabled: true}
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true}
      SSESpecification: {SSEEnabled: false}

  VisitsTable:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: !If [KeepData, Retain, Delete]
    UpdateReplacePolicy: !If [KeepData, Retain, Delete]
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions: [{AttributeName: pk, AttributeType: S}, {AttributeName: sk, AttributeType: S}]
      KeySchema: [{AttributeName: pk, KeyType: HASH}, {AttributeName: sk, KeyType: RANGE}]
      TimeToLiveSpecification: {AttributeName: expires, Enabled: true}
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true}
      SSESpecification: {SSEEnabled: false}

  TracksTable:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: !If [KeepData, Retain, Delete]
    UpdateReplacePolicy: !If [KeepData, Retain, Delete]
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions: [{AttributeName: pk, AttributeType: S}, {AttributeName: sk, AttributeType: S}]
      KeySchema: [{AttributeName: pk, KeyType: HASH}, {AttributeName: sk, KeyType: RANGE}]
      TimeToLiveSpecification: {AttributeName: expires, Enabled: true}
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true}
      SSESpecification: {SSEEnabled: false}

  ProfilesTable:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: !If [KeepData, Retain, Delete]
    UpdateReplacePolicy: !If [KeepData, Retain, Delete]
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions: [{AttributeName: pk, AttributeType: S}, {AttributeName: sk, AttributeType: S}]
      KeySchema: [{AttributeName: pk, KeyType: HASH}, {AttributeName: sk, KeyType: RANGE}]
      TimeToLiveSpecification: {AttributeName: expires, Enabled: true}
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true}
      SSESpecification: {SSEEnabled: false}

  # What dispatch puts off while an owner's writes to another table are throttled. It is normally empty.
  HeldOutboxesTable:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: !If [KeepData, Retain, Delete]
    UpdateReplacePolicy: !If [KeepData, Retain, Delete]
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions: [{AttributeName: pk, AttributeType: S}, {AttributeName: sk, AttributeType: S}]
      KeySchema: [{AttributeName: pk, KeyType: HASH}, {AttributeName: sk, KeyType: RANGE}]
      TimeToLiveSpecification: {AttributeName: expires, Enabled: true}
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true}
      SSESpecification: {SSEEnabled: false}

  # Fences and their former revisions under fences/, uploads under imports/, very large asset states under states/,
  # and records that cannot be processed under parked/.
  DataBucket:
    Type: AWS::S3::Bucket
    DeletionPolicy: !If [KeepData, Retain, Delete]
    UpdateReplacePolicy: !If [KeepData, Retain, Delete]
    Properties:
      BucketEncryption:
        ServerSideEncryptionConfiguration: [{ServerSideEncryptionByDefault: {SSEAlgorithm: AES256}}]
      PublicAccessBlockConfiguration:
        {BlockPublicAcls: true, BlockPublicPolicy: true, IgnorePublicAcls: true, RestrictPublicBuckets: true}
      # A merge deletes segments that a restored catalogue table may name, so they stay for as long as a restore reaches.
      VersioningConfiguration: {Status: Enabled}
      LifecycleConfiguration:
        Rules:
          - {Status: Enabled, NoncurrentVersionExpiration: {NoncurrentDays: 36}, ExpiredObjectDeleteMarker: true}
          - {Status: Enabled, Prefix: imports/, ExpirationInDays: 1, NoncurrentVersionExpiration: {NoncurrentDays: 1}}

  DataBucketPolicy:
    Type: AWS::S3::BucketPolicy
    Properties:
      Bucket: !Ref DataBucket
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Deny
            Principal: "*"
            Action: s3:*
            Resource: [!GetAtt DataBucket.Arn, !Sub "${DataBucket.Arn}/*"]
            Condition: {Bool: {aws:SecureTransport: false}}

  # Where Lambda puts a stream batch that it gives up on. Apart, because it asks for the right to write anywhere in it.
  FailedBatchBucket:
    Type: AWS::S3::Bucket
    DeletionPolicy: !If [KeepData, Retain, Delete]
    UpdateReplacePolicy: !If [KeepData, Retain, Delete]
    Properties:
      BucketEncryption:
        ServerSideEncryptionConfiguration: [{ServerSideEncryptionByDefault: {SSEAlgorithm: AES256}}]
      PublicAccessBlockConfiguration:
        {BlockPublicAcls: true, BlockPublicPolicy: true, IgnorePublicAcls: true, RestrictPublicBuckets: true}

  FailedBatchBucketPolicy:
    Type: AWS::S3::BucketPolicy
    Properties:
      Bucket: !Ref FailedBatchBucket
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Deny
            Principal: "*"
            Action: s3:*
            Resource: [!GetAtt FailedBatchBucket.Arn, !Sub "${FailedBatchBucket.Arn}/*"]
            Condition: {Bool: {aws:SecureTransport: false}}

  # ---- Ingest: from the API to the stream

  IngestFunction:
    Type: AWS::Serverless::Function
    DependsOn: EvaluateFunctionAliaslive
    Properties:
      Handler: dev.fenceline.aws.lambda.IngestHandler
      Role: !GetAtt IngestRole.Arn
      MemorySize: 512
      Timeout: 29
      LoggingConfig:
        LogGroup: !Ref IngestLogs
      Environment:
        Variables:
          FENCELINE_KEYS_TABLE: !Ref KeysTable
          FENCELINE_PING_STREAM: !Ref PingStream
          FENCELINE_ASSET_TTL_SECONDS: !Ref AssetTtlSeconds
          FENCELINE_HISTORY_DAYS: !Ref HistoryDays
          FENCELINE_TRACK_DAYS: !Ref TrackDays
          FENCELINE_MAX_SPEED_KPH: !Ref MaxSpeedKph
          FENCELINE_OFFLINE_AFTER_SECONDS: !Ref OfflineAfterSeconds
          FENCELINE_EVENT_BUS_NAME: !Ref EventBusName
          FENCELINE_RETRY_SECONDS: !Ref RetrySeconds
          FENCELINE_ALLOW_PRIVATE_WEBHOOKS: !Ref AllowPrivateWebhooks
      Events:
        Locations:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: ANY, Path: /locations}
        OsmAnd: # SAM grants the invocation for a greedy parameter only if it is named "proxy".
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: ANY, Path: "/osmand/{proxy+}"}
        OwnTracks:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: ANY, Path: /owntracks}
        Overland:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: ANY, Path: /overland}
        Traccar:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: ANY, Path: "/traccar/{proxy+}"}
        # No route may end in a slash, but a greedy parameter may be empty.
        LocationsWithSlash:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: ANY, Path: "/locations/{proxy+}"}
        OwnTracksWithSlash:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: ANY, Path: "/owntracks/{proxy+}"}
        OverlandWithSlash:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: ANY, Path: "/overland/{proxy+}"}
        KeepSnapshot:
          Type: Schedule
          Properties:
            Schedule: rate(1 day)
            Input: '{"rawPath": "/health", "requestContext": {"http": {"method": "GET"}}}'

  IngestRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: "sts:AssumeRole"}]
      Policies:
        - PolicyName: ingest
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: dynamodb:GetItem
                Resource: !GetAtt KeysTable.Arn
              - Effect: Allow
                Action: kinesis:PutRecords
                Resource: !GetAtt PingStream.Arn
              - Sid: LambdaWritesLogs
                Effect: Allow
                Action:
                  - logs:CreateLogStream
                  - logs:PutLogEvents
                Resource: !GetAtt IngestLogs.Arn

  IngestLogs:
    Type: AWS::Logs::LogGroup
    DeletionPolicy: !If [KeepData, Retain, Delete]
    UpdateReplacePolicy: !If [KeepData, Retain, Delete]
    Properties:
      RetentionInDays: !Ref LogRetentionDays

  # ---- Evaluate: from the stream to asset items and their outboxes

  EvaluateFunction:
    Type: AWS::Serverless::Function
    DependsOn: DispatchFunctionAliaslive
    Properties:
      Handler: dev.fenceline.aws.lambda.EvaluateHandler
      Role: !GetAtt EvaluateRole.Arn
      MemorySize: !Ref FenceMemoryMegabytes
      Timeout: 120
      LoggingConfig:
        LogGroup: !Ref EvaluateLogs
      Environment:
        Variables:
          FENCELINE_ASSETS_TABLE: !Ref AssetsTable
          FENCELINE_CATALOGUES_TABLE: !Ref CataloguesTable
          FENCELINE_DATA_BUCKET: !Ref DataBucket
          FENCELINE_TRACKS_TABLE: !Ref TracksTable
          FENCELINE_VISITS_TABLE: !Ref VisitsTable
          FENCELINE_EVENTS_TABLE: !Ref EventsTable
          FENCELINE_DELIVERIES_TABLE: !Ref DeliveriesTable
          FENCELINE_DELIVERY_QUEUE: !Ref DeliveryQueue
          FENCELINE_ASSET_TTL_SECONDS: !Ref AssetTtlSeconds
          FENCELINE_HISTORY_DAYS: !Ref HistoryDays
          FENCELINE_TRACK_DAYS: !Ref TrackDays
          FENCELINE_MAX_SPEED_KPH: !Ref MaxSpeedKph
          FENCELINE_OFFLINE_AFTER_SECONDS: !Ref OfflineAfterSeconds
          FENCELINE_EVENT_BUS_NAME: !Ref EventBusName
          FENCELINE_RETRY_SECONDS: !Ref RetrySeconds
          FENCELINE_ALLOW_PRIVATE_WEBHOOKS: !Ref AllowPrivateWebhooks
      Events:
        KeepSnapshot:
          Type: Schedule
          Properties:
            Schedule: rate(1 day)
            Input: '{"Records": []}'

  # The two stream mappings are not SAM events: SAM refuses a number that LanguageExtensions has turned into text.
  EvaluateMapping:
    Type: AWS::Lambda::EventSourceMapping
    DependsOn: EvaluateFunctionAliaslive
    Properties:
      FunctionName: !Sub ${EvaluateFunction.Arn}:live
      EventSourceArn: !GetAtt PingStream.Arn
      StartingPosition: TRIM_HORIZON
      # A full batch ends the window early.
      BatchSize: !If [HasBatchWindow, 10000, 1000]
      MaximumBatchingWindowInSeconds: !Ref BatchWindowSeconds
      ParallelizationFactor: !Ref BatchesPerShard
      FunctionResponseTypes: [ReportBatchItemFailures]
      BisectBatchOnFunctionError: true
      MaximumRecordAgeInSeconds: 82800 # An hour short of the stream's retention.
      DestinationConfig:
        OnFailure: {Destination: !GetAtt FailedBatchBucket.Arn}

  EvaluateRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: "sts:AssumeRole"}]
      Policies:
        - PolicyName: evaluate
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action:
                  - dynamodb:GetItem
                  - dynamodb:BatchGetItem
                  - dynamodb:Query
                Resource:
                  - !GetAtt AssetsTable.Arn
                  - !GetAtt CataloguesTable.Arn
                  - !GetAtt TracksTable.Arn
                  - !GetAtt VisitsTable.Arn
                  - !GetAtt EventsTable.Arn
                  - !GetAtt DeliveriesTable.Arn
              - Effect: Allow
                Action: dynamodb:PutItem
                Resource:
                  - !GetAtt AssetsTable.Arn
                  - !GetAtt TracksTable.Arn
                  - !GetAtt VisitsTable.Arn
              # For erasing. A waiting delivery that is erased hands its turn to the next, through the queue.
              - Effect: Allow
                Action: dynamodb:DeleteItem
                Resource:
                  - !GetAtt TracksTable.Arn
                  - !GetAtt VisitsTable.Arn
                  - !GetAtt EventsTable.Arn
                  - !GetAtt DeliveriesTable.Arn
              - Effect: Allow
                Action: sqs:SendMessage
                Resource: !GetAtt DeliveryQueue.Arn
              - Effect: Allow
                Action: s3:GetObject
                Resource:
                  - !Sub "${DataBucket.Arn}/fences/*"
                  - !Sub "${DataBucket.Arn}/states/*"
              - Effect: Allow
                Action: s3:PutObject
                Resource:
                  - !Sub "${DataBucket.Arn}/states/*"
                  - !Sub "${DataBucket.Arn}/parked/records/*"
              - Effect: Allow
                Action: s3:DeleteObject
                Resource: !Sub "${DataBucket.Arn}/states/*"
              # Without it, S3 denies a missing object instead of saying that it is missing.
              - Effect: Allow
                Action: s3:ListBucket
                Resource: !GetAtt DataBucket.Arn
              - Sid: LambdaPollsTheStream
                Effect: Allow
                Action:
                  - kinesis:DescribeStream
                  - kinesis:DescribeStreamSummary
                  - kinesis:GetRecords
                  - kinesis:GetShardIterator
                  - kinesis:ListShards
                Resource: !GetAtt PingStream.Arn
              - Sid: LambdaListsStreams
                Effect: Allow
                Action: kinesis:ListStreams
                Resource: "*"
              - Sid: LambdaKeepsFailedBatches
                Effect: Allow
                Action:
                  - s3:PutObject
                  - s3:ListBucket
                Resource:
                  - !GetAtt FailedBatchBucket.Arn
                  - !Sub "${FailedBatchBucket.Arn}/*"
              - Sid: LambdaWritesLogs
                Effect: Allow
                Action:
                  - logs:CreateLogStream
                  - logs:PutLogEvents
                Resource: !GetAtt EvaluateLogs.Arn

  EvaluateLogs:
    Type: AWS::Logs::LogGroup
    DeletionPolicy: !If [KeepData, Retain, Delete]
    UpdateReplacePolicy: !If [KeepData, Retain, Delete]
    Properties:
      RetentionInDays: !Ref LogRetentionDays

  # ---- Dispatch: from outboxes to the history and the delivery queue

  DispatchFunction:
    Type: AWS::Serverless::Function
    DependsOn: SendFunctionAliaslive
    Properties:
      Handler: dev.fenceline.aws.lambda.DispatchHandler
      Role: !GetAtt DispatchRole.Arn
      MemorySize: 1024
      Timeout: 300
      LoggingConfig:
        LogGroup: !Ref DispatchLogs
      Environment:
        Variables:
          FENCELINE_SUBSCRIPTIONS_TABLE: !Ref SubscriptionsTable
          FENCELINE_EVENTS_TABLE: !Ref EventsTable
          FENCELINE_OCCUPANCY_TABLE: !Ref OccupancyTable
          FENCELINE_DELIVERIES_TABLE: !Ref DeliveriesTable
          FENCELINE_DELIVERY_QUEUE: !Ref DeliveryQueue
          FENCELINE_DATA_BUCKET: !Ref DataBucket
          FENCELINE_FAILED_BATCH_BUCKET: !Ref FailedBatchBucket
          FENCELINE_VISITS_TABLE: !Ref VisitsTable
          FENCELINE_HELD_OUTBOXES_TABLE: !Ref HeldOutboxesTable
          FENCELINE_PING_STREAM: !Ref PingStream
          FENCELINE_ASSET_TTL_SECONDS: !Ref AssetTtlSeconds
          FENCELINE_HISTORY_DAYS: !Ref HistoryDays
          FENCELINE_TRACK_DAYS: !Ref TrackDays
          FENCELINE_MAX_SPEED_KPH: !Ref MaxSpeedKph
          FENCELINE_OFFLINE_AFTER_SECONDS: !Ref OfflineAfterSeconds
          FENCELINE_EVENT_BUS_NAME: !Ref EventBusName
          FENCELINE_RETRY_SECONDS: !Ref RetrySeconds
          FENCELINE_ALLOW_PRIVATE_WEBHOOKS: !Ref AllowPrivateWebhooks
      # Only the timer invokes it this way, and the next minute's run releases whatever this one missed.
      EventInvokeConfig: {MaximumRetryAttempts: 0, MaximumEventAgeInSeconds: 60}
      Events:
        ReleaseHeld:
          Type: Schedule
          Properties:
            Schedule: rate(1 minute)
            Input: '{"Records": []}'

  DispatchMapping:
    Type: AWS::Lambda::EventSourceMapping
    DependsOn: DispatchFunctionAliaslive
    Properties:
      FunctionName: !Sub ${DispatchFunction.Arn}:live
      EventSourceArn: !GetAtt AssetsTable.StreamArn
      StartingPosition: TRIM_HORIZON
      BatchSize: 500
      ParallelizationFactor: !Ref BatchesPerShard
      FunctionResponseTypes: [ReportBatchItemFailures]
      BisectBatchOnFunctionError: true
      MaximumRecordAgeInSeconds: 82800 # An hour short of the stream's retention.
      DestinationConfig:
        OnFailure: {Destination: !GetAtt FailedBatchBucket.Arn}
      # Only a write with an outbox invokes it. An eviction has no new image.
      FilterCriteria:
        Filters:
          - Pattern: '{"dynamodb": {"NewImage": {"hasOutbox": {"S": ["y"]}}}}'

  DispatchRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: "sts:AssumeRole"}]
      Policies:
        - PolicyName: dispatch
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action:
                  - dynamodb:GetItem
                  - dynamodb:BatchGetItem
                  - dynamodb:Query
                Resource:
                  - !GetAtt SubscriptionsTable.Arn
                  - !GetAtt VisitsTable.Arn
                  - !GetAtt EventsTable.Arn
                  - !GetAtt DeliveriesTable.Arn
                  - !GetAtt HeldOutboxesTable.Arn
              - Effect: Allow
                Action:
                  - dynamodb:PutItem
                  - dynamodb:DeleteItem
                Resource:
                  - !GetAtt VisitsTable.Arn
                  - !GetAtt EventsTable.Arn
                  - !GetAtt OccupancyTable.Arn
                  - !GetAtt HeldOutboxesTable.Arn
              - Sid: FinishesErasures
                Effect: Allow
                Action: dynamodb:DeleteItem
                Resource: !GetAtt DeliveriesTable.Arn
              - Effect: Allow
                Action: sqs:SendMessage
                Resource: !GetAtt DeliveryQueue.Arn
              - Effect: Allow
                Action: kinesis:PutRecords
                Resource: !GetAtt PingStream.Arn
              - Effect: Allow
                Action: s3:PutObject
                Resource: !Sub "${DataBucket.Arn}/parked/outboxes/*"
              # To tell whether an outbox that it has not seen may still be redriven.
              - Effect: Allow
                Action: s3:ListBucket
                Resource:
                  - !GetAtt DataBucket.Arn
                  - !GetAtt FailedBatchBucket.Arn
              - Sid: LambdaPollsTheStream
                Effect: Allow
                Action:
                  - dynamodb:DescribeStream
                  - dynamodb:GetRecords
                  - dynamodb:GetShardIterator
                Resource: !GetAtt AssetsTable.StreamArn
              - Sid: LambdaListsStreams
                Effect: Allow
                Action: dynamodb:ListStreams
                Resource: "*"
              - Sid: LambdaKeepsFailedBatches
                Effect: Allow
                Action:
                  - s3:PutObject
                  - s3:ListBucket
                Resource:
                  - !GetAtt FailedBatchBucket.Arn
                  - !Sub "${FailedBatchBucket.Arn}/*"
              - Sid: LambdaWritesLogs
                Effect: Allow
                Action:
                  - logs:CreateLogStream
                  - logs:PutLogEvents
                Resource: !GetAtt DispatchLogs.Arn

  DispatchLogs:
    Type: AWS::Logs::LogGroup
    DeletionPolicy: !If [KeepData, Retain, Delete]
    UpdateReplacePolicy: !If [KeepData, Retain, Delete]
    Properties:
      RetentionInDays: !Ref LogRetentionDays

  # ---- Send: from the delivery queue to subscribers. It also marks what reaches the dead-letter queue as failed.

  SendFunction:
    Type: AWS::Serverless::Function
    Properties:
      Handler: dev.fenceline.aws.lambda.SendHandler
      Role: !GetAtt SendRole.Arn
      MemorySize: 512
      Timeout: 60
      # It queues an asset's next delivery when one is done, and Lambda would cut such a chain at sixteen.
      RecursiveLoop: Allow
      LoggingConfig:
        LogGroup: !Ref SendLogs
      Environment:
        Variables:
          FENCELINE_SUBSCRIPTIONS_TABLE: !Ref SubscriptionsTable
          FENCELINE_DELIVERIES_TABLE: !Ref DeliveriesTable
          FENCELINE_VISITS_TABLE: !Ref VisitsTable
          FENCELINE_DELIVERY_QUEUE: !Ref DeliveryQueue
          FENCELINE_DEAD_LETTER_QUEUE: !Ref DeadLetterQueue
          FENCELINE_DATA_BUCKET: !Ref DataBucket
          FENCELINE_ASSET_TTL_SECONDS: !Ref AssetTtlSeconds
          FENCELINE_HISTORY_DAYS: !Ref HistoryDays
          FENCELINE_TRACK_DAYS: !Ref TrackDays
          FENCELINE_MAX_SPEED_KPH: !Ref MaxSpeedKph
          FENCELINE_OFFLINE_AFTER_SECONDS: !Ref OfflineAfterSeconds
          FENCELINE_EVENT_BUS_NAME: !Ref EventBusName
          FENCELINE_RETRY_SECONDS: !Ref RetrySeconds
          FENCELINE_ALLOW_PRIVATE_WEBHOOKS: !Ref AllowPrivateWebhooks
      Events:
        Deliveries:
          Type: SQS
          Properties:
            Queue: !GetAtt DeliveryQueue.Arn
            BatchSize: 10
            FunctionResponseTypes: [ReportBatchItemFailures]
            ScalingConfig: {MaximumConcurrency: !Ref MaxSenders}
        DeadLetters:
          Type: SQS
          Properties:
            Queue: !GetAtt DeadLetterQueue.Arn
            BatchSize: 10
            FunctionResponseTypes: [ReportBatchItemFailures]
            ScalingConfig: {MaximumConcurrency: 2}
        KeepSnapshot:
          Type: Schedule
          Properties:
            Schedule: rate(1 day)
            Input: '{"Records": []}'

  SendRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: "sts:AssumeRole"}]
      Policies:
        - PolicyName: send
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action:
                  - dynamodb:GetItem
                  - dynamodb:BatchGetItem
                  - dynamodb:Query
                Resource:
                  - !GetAtt SubscriptionsTable.Arn
                  - !GetAtt DeliveriesTable.Arn
              - Sid: ReadsErasures
                Effect: Allow
                Action:
                  - dynamodb:GetItem
                  - dynamodb:BatchGetItem
                Resource: !GetAtt VisitsTable.Arn
              - Effect: Allow
                Action: dynamodb:PutItem
                Resource:
                  - !GetAtt SubscriptionsTable.Arn
                  - !GetAtt DeliveriesTable.Arn
              - Effect: Allow
                Action: dynamodb:DeleteItem
                Resource: !GetAtt DeliveriesTable.Arn
              - Effect: Allow
                Action:
                  - sqs:SendMessage
                  - sqs:ChangeMessageVisibility
                  - sqs:DeleteMessage
                Resource:
                  - !GetAtt DeliveryQueue.Arn
                  - !GetAtt DeadLetterQueue.Arn
              - Effect: Allow
                Action:
                  - events:PutEvents
                  - events:DescribeEventBus
                Resource: !Sub arn:${AWS::Partition}:events:${AWS::Region}:${AWS::AccountId}:event-bus/${EventBusName}
              - Effect: Allow
                Action: s3:PutObject
                Resource: !Sub "${DataBucket.Arn}/parked/messages/*"
              - Sid: LambdaPollsTheQueues
                Effect: Allow
                Action:
                  - sqs:ReceiveMessage
                  - sqs:GetQueueAttributes
                Resource:
                  - !GetAtt DeliveryQueue.Arn
                  - !GetAtt DeadLetterQueue.Arn
              - Sid: LambdaWritesLogs
                Effect: Allow
                Action:
                  - logs:CreateLogStream
                  - logs:PutLogEvents
                Resource: !GetAtt SendLogs.Arn

  SendLogs:
    Type: AWS::Logs::LogGroup
    DeletionPolicy: !If [KeepData, Retain, Delete]
    UpdateReplacePolicy: !If [KeepData, Retain, Delete]
    Properties:
      RetentionInDays: !Ref LogRetentionDays

  # ---- Sweep: from due timers to ticks on the stream

  SweepFunction:
    Type: AWS::Serverless::Function
    DependsOn: EvaluateFunctionAliaslive
    Properties:
      Handler: dev.fenceline.aws.lambda.SweepHandler
      Role: !GetAtt SweepRole.Arn
      MemorySize: !Ref FenceMemoryMegabytes
      Timeout: 60
      LoggingConfig:
        LogGroup: !Ref SweepLogs
      Environment:
        Variables:
          FENCELINE_ASSETS_TABLE: !Ref AssetsTable
          FENCELINE_PING_STREAM: !Ref PingStream
          FENCELINE_CATALOGUES_TABLE: !Ref CataloguesTable
          FENCELINE_OCCUPANCY_TABLE: !Ref OccupancyTable
          FENCELINE_DATA_BUCKET: !Ref DataBucket
          FENCELINE_SUBSCRIPTIONS_TABLE: !Ref SubscriptionsTable
          FENCELINE_DELIVERIES_TABLE: !Ref DeliveriesTable
          FENCELINE_VISITS_TABLE: !Ref VisitsTable
          FENCELINE_DELIVERY_QUEUE: !Ref DeliveryQueue
          FENCELINE_DEAD_LETTER_QUEUE: !Ref DeadLetterQueue
          FENCELINE_ASSET_TTL_SECONDS: !Ref AssetTtlSeconds
          FENCELINE_HISTORY_DAYS: !Ref HistoryDays
          FENCELINE_TRACK_DAYS: !Ref TrackDays
          FENCELINE_MAX_SPEED_KPH: !Ref MaxSpeedKph
          FENCELINE_OFFLINE_AFTER_SECONDS: !Ref OfflineAfterSeconds
          FENCELINE_EVENT_BUS_NAME: !Ref EventBusName
          FENCELINE_RETRY_SECONDS: !Ref RetrySeconds
          FENCELINE_ALLOW_PRIVATE_WEBHOOKS: !Ref AllowPrivateWebhooks
      # The next sweep finds whatever this one missed.
      EventInvokeConfig: {MaximumRetryAttempts: 0, MaximumEventAgeInSeconds: 60}
      Events:
        EachMinute:
          Type: Schedule
          Properties: {Schedule: rate(1 minute)}

  SweepRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: "sts:AssumeRole"}]
      Policies:
        - PolicyName: sweep
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action:
                  - dynamodb:GetItem
                  - dynamodb:BatchGetItem
                  - dynamodb:Query
                Resource:
                  - !GetAtt AssetsTable.Arn
                  - !GetAtt CataloguesTable.Arn
                  - !GetAtt OccupancyTable.Arn
                  - !GetAtt SubscriptionsTable.Arn
                  - !GetAtt DeliveriesTable.Arn
              - Effect: Allow
                Action: dynamodb:Query
                Resource:
                  - !Sub "${AssetsTable.Arn}/index/byDueTime"
                  - !Sub "${AssetsTable.Arn}/index/byOwner"
              - Sid: ReadsErasures
                Effect: Allow
                Action:
                  - dynamodb:GetItem
                  - dynamodb:BatchGetItem
                Resource: !GetAtt VisitsTable.Arn
              - Effect: Allow
                Action: dynamodb:PutItem
                Resource:
                  - !GetAtt CataloguesTable.Arn
                  - !GetAtt DeliveriesTable.Arn
              - Effect: Allow
                Action: dynamodb:DeleteItem
                Resource:
                  - !GetAtt CataloguesTable.Arn
                  - !GetAtt DeliveriesTable.Arn
              - Effect: Allow
                Action:
                  - s3:GetObject
                  - s3:DeleteObject
                Resource:
                  - !Sub "${DataBucket.Arn}/fences/*"
                  - !Sub "${DataBucket.Arn}/states/*"
              - Effect: Allow
                Action: s3:PutObject
                Resource:
                  - !Sub "${DataBucket.Arn}/fences/*"
                  - !Sub "${DataBucket.Arn}/parked/messages/*"
              # Without it, S3 denies a missing object instead of saying that it is missing.
              - Effect: Allow
                Action: s3:ListBucket
                Resource: !GetAtt DataBucket.Arn
              - Effect: Allow
                Action: kinesis:PutRecords
                Resource: !GetAtt PingStream.Arn
              - Effect: Allow
                Action: sqs:SendMessage
                Resource: !GetAtt DeliveryQueue.Arn
              - Sid: FailsWhatNoSenderTook
                Effect: Allow
                Action:
                  - sqs:ReceiveMessage
                  - sqs:ChangeMessageVisibility
                  - sqs:DeleteMessage
                Resource:
                  - !GetAtt DeliveryQueue.Arn
                  - !GetAtt DeadLetterQueue.Arn
              - Sid: LambdaWritesLogs
                Effect: Allow
                Action:
                  - logs:CreateLogStream
                  - logs:PutLogEvents
                Resource: !GetAtt SweepLogs.Arn

  SweepLogs:
    Type: AWS::Logs::LogGroup
    DeletionPolicy: !If [KeepData, Retain, Delete]
    UpdateReplacePolicy: !If [KeepData, Retain, Delete]
    Properties:
      RetentionInDays: !Ref LogRetentionDays

  # ---- Admin: the rest of the API, and the console

  AdminFunction:
    Type: AWS::Serverless::Function
    DependsOn: EvaluateFunctionAliaslive
    Properties:
      Handler: dev.fenceline.aws.lambda.AdminHandler
      Role: !GetAtt AdminRole.Arn
      MemorySize: !Ref FenceMemoryMegabytes
      Timeout: 29
      LoggingConfig:
        LogGroup: !Ref AdminLogs
      Environment:
        Variables:
          FENCELINE_PING_STREAM: !Ref PingStream
          FENCELINE_ASSETS_TABLE: !Ref AssetsTable
          FENCELINE_KEYS_TABLE: !Ref KeysTable
          FENCELINE_AUDIT_TABLE: !Ref AuditTable
          FENCELINE_CATALOGUES_TABLE: !Ref CataloguesTable
          FENCELINE_SUBSCRIPTIONS_TABLE: !Ref SubscriptionsTable
          FENCELINE_EVENTS_TABLE: !Ref EventsTable
          FENCELINE_OCCUPANCY_TABLE: !Ref OccupancyTable
          FENCELINE_DELIVERIES_TABLE: !Ref DeliveriesTable
          FENCELINE_DELIVERY_QUEUE: !Ref DeliveryQueue
          FENCELINE_DATA_BUCKET: !Ref DataBucket
          FENCELINE_VISITS_TABLE: !Ref VisitsTable
          FENCELINE_TRACKS_TABLE: !Ref TracksTable
          FENCELINE_PROFILES_TABLE: !Ref ProfilesTable
          FENCELINE_ASSET_TTL_SECONDS: !Ref AssetTtlSeconds
          FENCELINE_HISTORY_DAYS: !Ref HistoryDays
          FENCELINE_TRACK_DAYS: !Ref TrackDays
          FENCELINE_MAX_SPEED_KPH: !Ref MaxSpeedKph
          FENCELINE_OFFLINE_AFTER_SECONDS: !Ref OfflineAfterSeconds
          FENCELINE_EVENT_BUS_NAME: !Ref EventBusName
          FENCELINE_RETRY_SECONDS: !Ref RetrySeconds
          FENCELINE_ALLOW_PRIVATE_WEBHOOKS: !Ref AllowPrivateWebhooks
      Events:
        EveryOtherRoute:
          Type: HttpApi
          Properties: {ApiId: !Ref Api}
        KeepSnapshot:
          Type: Schedule
          Properties:
            Schedule: rate(1 day)
            Input: '{"rawPath": "/health", "requestContext": {"http": {"method": "GET"}}}'

  AdminRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: "sts:AssumeRole"}]
      Policies:
        - PolicyName: admin
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action:
                  - dynamodb:GetItem
                  - dynamodb:BatchGetItem
                  - dynamodb:Query
                Resource:
                  - !GetAtt AssetsTable.Arn
                  - !GetAtt KeysTable.Arn
                  - !GetAtt AuditTable.Arn
                  - !GetAtt CataloguesTable.Arn
                  - !GetAtt SubscriptionsTable.Arn
                  - !GetAtt EventsTable.Arn
                  - !GetAtt OccupancyTable.Arn
                  - !GetAtt DeliveriesTable.Arn
                  - !GetAtt VisitsTable.Arn
                  - !GetAtt TracksTable.Arn
                  - !GetAtt ProfilesTable.Arn
              - Effect: Allow
                Action: dynamodb:Query
                Resource: !Sub "${AssetsTable.Arn}/index/byOwner"
              - Effect: Allow
                Action:
                  - dynamodb:PutItem
                  - dynamodb:DeleteItem
                Resource:
                  - !GetAtt KeysTable.Arn
                  - !GetAtt AuditTable.Arn
                  - !GetAtt SubscriptionsTable.Arn
                  - !GetAtt DeliveriesTable.Arn
                  - !GetAtt ProfilesTable.Arn
              - Effect: Allow
                Action: dynamodb:PutItem
                Resource: !GetAtt CataloguesTable.Arn
              - Effect: Allow
                Action:
                  - s3:GetObject
                  - s3:PutObject
                  - s3:DeleteObject
                Resource:
                  - !Sub "${DataBucket.Arn}/fences/*"
                  - !Sub "${DataBucket.Arn}/imports/*"
              - Effect: Allow
                Action: s3:GetObject
                Resource: !Sub "${DataBucket.Arn}/states/*"
              # Without it, S3 denies a missing object instead of saying that it is missing.
              - Effect: Allow
                Action: s3:ListBucket
                Resource: !GetAtt DataBucket.Arn
              - Effect: Allow
                Action: kinesis:PutRecords
                Resource: !GetAtt PingStream.Arn
              - Effect: Allow
                Action: sqs:SendMessage
                Resource: !GetAtt DeliveryQueue.Arn
              - Sid: LambdaWritesLogs
                Effect: Allow
                Action:
                  - logs:CreateLogStream
                  - logs:PutLogEvents
                Resource: !GetAtt AdminLogs.Arn

  AdminLogs:
    Type: AWS::Logs::LogGroup
    DeletionPolicy: !If [KeepData, Retain, Delete]
    UpdateReplacePolicy: !If [KeepData, Retain, Delete]
    Properties:
      RetentionInDays: !Ref LogRetentionDays

  # ---- Alarms and the dashboard. docs/operations.md says what to do about each.

  AlarmTopic:
    Type: AWS::SNS::Topic

  AlarmSubscription:
    Type: AWS::SNS::Subscription
    Condition: HasAlarmEmail
    Properties: {TopicArn: !Ref AlarmTopic, Protocol: email, Endpoint: !Ref AlarmEmail}

  EvaluateLagAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Pings have waited over five minutes to be evaluated.
      Namespace: AWS/Lambda
      MetricName: IteratorAge
      Dimensions: [{Name: FunctionName, Value: !Ref EvaluateFunction}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 300000
      TreatMissingData: notBreaching
      AlarmActions: !If [HasAlarmTopic, [!Ref AlarmTopic, !Ref AlarmTopicArn], [!Ref AlarmTopic]]

  DispatchLagAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Events have waited over five minutes to be dispatched.
      Namespace: AWS/Lambda
      MetricName: IteratorAge
      Dimensions: [{Name: FunctionName, Value: !Ref DispatchFunction}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 300000
      TreatMissingData: notBreaching
      AlarmActions: !If [HasAlarmTopic, [!Ref AlarmTopic, !Ref AlarmTopicArn], [!Ref AlarmTopic]]

  # Lag is reported only after a batch, so a consumer that does not run at all needs an alarm of its own.
  EvaluateStalledAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Records are arriving, and evaluate is not running.
      Metrics:
        - {Id: stalled, Expression: "IF(records > 0 AND FILL(runs, 0) == 0, 1, 0)", Label: Stalled}
        - Id: records
          ReturnData: false
          MetricStat:
            Metric: {Namespace: AWS/Kinesis, MetricName: IncomingRecords, Dimensions: [{Name: StreamName, Value: !Ref PingStream}]}
            Period: 300
            Stat: Sum
        - Id: runs
          ReturnData: false
          MetricStat:
            Metric: {Namespace: AWS/Lambda, MetricName: Invocations, Dimensions: [{Name: FunctionName, Value: !Ref EvaluateFunction}]}
            Period: 300
            Stat: Sum
      EvaluationPeriods: 2
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: !If [HasAlarmTopic, [!Ref AlarmTopic, !Ref AlarmTopicArn], [!Ref AlarmTopic]]

  DispatchStalledAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Events are being published, and dispatch is not running.
      Metrics:
        - {Id: stalled, Expression: "IF(events > 0 AND FILL(taken, 0) == 0, 1, 0)", Label: Stalled}
        - Id: events
          ReturnData: false
          MetricStat:
            Metric: {Namespace: Fenceline, MetricName: events, Dimensions: [{Name: Stack, Value: !Ref AWS::StackName}]}
            Period: 300
            Stat: Sum
        # Invocations would not tell, since a schedule also invokes dispatch.
        - Id: taken
          ReturnData: false
          MetricStat:
            Metric: {Namespace: Fenceline, MetricName: outboxes_taken, Dimensions: [{Name: Stack, Value: !Ref AWS::StackName}]}
            Period: 300
            Stat: Sum
      EvaluationPeriods: 2
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: !If [HasAlarmTopic, [!Ref AlarmTopic, !Ref AlarmTopicArn], [!Ref AlarmTopic]]

  SendStalledAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Webhooks are due, and send is not running.
      Metrics:
        - {Id: stalled, Expression: "IF(queued > 0 AND FILL(held, 0) == 0 AND FILL(runs, 0) == 0, 1, 0)", Label: Stalled}
        - Id: queued
          ReturnData: false
          MetricStat:
            Metric: {Namespace: AWS/SQS, MetricName: ApproximateNumberOfMessagesVisible, Dimensions: [{Name: QueueName, Value: !GetAtt DeliveryQueue.QueueName}]}
            Period: 300
            Stat: Minimum
        - Id: held
          ReturnData: false
          MetricStat:
            Metric: {Namespace: AWS/SQS, MetricName: ApproximateNumberOfMessagesNotVisible, Dimensions: [{Name: QueueName, Value: !GetAtt DeliveryQueue.QueueName}]}
            Period: 300
            Stat: Maximum
        - Id: runs
          ReturnData: false
          MetricStat:
            Metric: {Namespace: AWS/Lambda, MetricName: Invocations, Dimensions: [{Name: FunctionName, Value: !Ref SendFunction}]}
            Period: 300
            Stat: Sum
      EvaluationPeriods: 2
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: !If [HasAlarmTopic, [!Ref AlarmTopic, !Ref AlarmTopicArn], [!Ref AlarmTopic]]

  SweepSilentAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The sweep has not run for ten minutes, so no timer fires.
      Namespace: AWS/Lambda
      MetricName: Invocations
      Dimensions: [{Name: FunctionName, Value: !Ref SweepFunction}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 2
      ComparisonOperator: LessThanThreshold
      Threshold: 1
      TreatMissingData: breaching
      AlarmActions: !If [HasAlarmTopic, [!Ref AlarmTopic, !Ref AlarmTopicArn], [!Ref AlarmTopic]]

  FunctionErrorsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A function crashed, timed out or ran out of memory.
      Metrics:
        - {Id: errors, Expression: SUM(METRICS()), Label: Errors}
        - Id: ingest
          ReturnData: false
          MetricStat:
            Metric: {Namespace: AWS/Lambda, MetricName: Errors, Dimensions: [{Name: FunctionName, Value: !Ref IngestFunction}]}
            Period: 300
            Stat: Sum
        - Id: evaluate
          ReturnData: false
          MetricStat:
            Metric: {Namespace: AWS/Lambda, MetricName: Errors, Dimensions: [{Name: FunctionName, Value: !Ref EvaluateFunction}]}
            Period: 300
            Stat: Sum
        - Id: dispatch
          ReturnData: false
          MetricStat:
            Metric: {Namespace: AWS/Lambda, MetricName: Errors, Dimensions: [{Name: FunctionName, Value: !Ref DispatchFunction}]}
            Period: 300
            Stat: Sum
        - Id: send
          ReturnData: false
          MetricStat:
            Metric: {Namespace: AWS/Lambda, MetricName: Errors, Dimensions: [{Name: FunctionName, Value: !Ref SendFunction}]}
            Period: 300
            Stat: Sum
        - Id: sweep
          ReturnData: false
          MetricStat:
            Metric: {Namespace: AWS/Lambda, MetricName: Errors, Dimensions: [{Name: FunctionName, Value: !Ref SweepFunction}]}
            Period: 300
            Stat: Sum
        - Id: admin
          ReturnData: false
          MetricStat:
            Metric: {Namespace: AWS/Lambda, MetricName: Errors, Dimensions: [{Name: FunctionName, Value: !Ref AdminFunction}]}
            Period: 300
            Stat: Sum
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: !If [HasAlarmTopic, [!Ref AlarmTopic, !Ref AlarmTopicArn], [!Ref AlarmTopic]]

  FunctionThrottlesAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Lambda refused to run a function, for lack of concurrency.
      Metrics:
        - {Id: throttles, Expression: SUM(METRICS()), Label: Throttles}
        - Id: ingest
          ReturnData: false
          MetricStat:
            Metric: {Namespace: AWS/Lambda, MetricName: Throttles, Dimensions: [{Name: FunctionName, Value: !Ref IngestFunction}]}
            Period: 300
            Stat: Sum
        - Id: evaluate
          ReturnData: false
          MetricStat:
            Metric: {Namespace: AWS/Lambda, MetricName: Throttles, Dimensions: [{Name: FunctionName, Value: !Ref EvaluateFunction}]}
            Period: 300
            Stat: Sum
        - Id: dispatch
          ReturnData: false
          MetricStat:
            Metric: {Namespace: AWS/Lambda, MetricName: Throttles, Dimensions: [{Name: FunctionName, Value: !Ref DispatchFunction}]}
            Period: 300
            Stat: Sum
        - Id: send
          ReturnData: false
          MetricStat:
            Metric: {Namespace: AWS/Lambda, MetricName: Throttles, Dimensions: [{Name: FunctionName, Value: !Ref SendFunction}]}
            Period: 300
            Stat: Sum
        - Id: sweep
          ReturnData: false
          MetricStat:
            Metric: {Namespace: AWS/Lambda, MetricName: Throttles, Dimensions: [{Name: FunctionName, Value: !Ref SweepFunction}]}
            Period: 300
            Stat: Sum
        - Id: admin
          ReturnData: false
          MetricStat:
            Metric: {Namespace: AWS/Lambda, MetricName: Throttles, Dimensions: [{Name: FunctionName, Value: !Ref AdminFunction}]}
            Period: 300
            Stat: Sum
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: !If [HasAlarmTopic, [!Ref AlarmTopic, !Ref AlarmTopicArn], [!Ref AlarmTopic]]

  # The gateway counts its 429s only among all 4xx. Those that a function gave are one client's affair.
  ApiThrottlesFilter:
    Type: AWS::Logs::MetricFilter
    Properties:
      LogGroupName: !Ref ApiLogs
      FilterPattern: '{ $.status = "429" && $.fn != "429" }'
      MetricTransformations:
        - {MetricNamespace: !Sub "Fenceline/${AWS::StackName}", MetricName: gateway_throttles, MetricValue: "1"}

  ApiThrottlesAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: API Gateway has answered 429, on which some devices drop their ping.
      Namespace: !Sub Fenceline/${AWS::StackName}
      MetricName: gateway_throttles
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: !If [HasAlarmTopic, [!Ref AlarmTopic, !Ref AlarmTopicArn], [!Ref AlarmTopic]]

  ApiErrorsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The API has answered over 1% of requests with a 5xx.
      Namespace: AWS/ApiGateway
      MetricName: 5xx
      Dimensions: [{Name: ApiId, Value: !Ref Api}]
      Statistic: Average
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0.01
      TreatMissingData: notBreaching
      AlarmActions: !If [HasAlarmTopic, [!Ref AlarmTopic, !Ref AlarmTopicArn], [!Ref AlarmTopic]]

  DeadLettersAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Webhooks have failed for good, and can be replayed.
      Namespace: AWS/SQS
      MetricName: NumberOfMessagesReceived
      Dimensions: [{Name: QueueName, Value: !GetAtt DeadLetterQueue.QueueName}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: !If [HasAlarmTopic, [!Ref AlarmTopic, !Ref AlarmTopicArn], [!Ref AlarmTopic]]

  DeliveryBacklogAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A webhook has been queued for over half an hour.
      Namespace: AWS/SQS
      MetricName: ApproximateAgeOfOldestMessage
      Dimensions: [{Name: QueueName, Value: !GetAtt DeliveryQueue.QueueName}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 1800
      TreatMissingData: notBreaching
      AlarmActions: !If [HasAlarmTopic, [!Ref AlarmTopic, !Ref AlarmTopicArn], [!Ref AlarmTopic]]

  ParkedRecordsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A record could not be processed, and was parked.
      Namespace: Fenceline
      MetricName: records_parked
      Dimensions: [{Name: Stack, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: !If [HasAlarmTopic, [!Ref AlarmTopic, !Ref AlarmTopicArn], [!Ref AlarmTopic]]

  HeldOutboxesAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: An owner's events have been put off for ten minutes, because its writes are throttled.
      Namespace: Fenceline
      MetricName: outboxes_held
      Dimensions: [{Name: Stack, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 2
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: !If [HasAlarmTopic, [!Ref AlarmTopic, !Ref AlarmTopicArn], [!Ref AlarmTopic]]

  FailedBatchesAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Lambda gave up on a stream batch, which waits to be redriven.
      Namespace: AWS/S3
      MetricName: NumberOfObjects
      Dimensions: [{Name: BucketName, Value: !Ref FailedBatchBucket}, {Name: StorageType, Value: AllStorageTypes}]
      Statistic: Maximum
      Period: 86400
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: !If [HasAlarmTopic, [!Ref AlarmTopic, !Ref AlarmTopicArn], [!Ref AlarmTopic]]

  SkippedEntersAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: An asset is in 1,000 fences, so further enters were skipped.
      Namespace: Fenceline
      MetricName: enters_skipped
      Dimensions: [{Name: Stack, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: !If [HasAlarmTopic, [!Ref AlarmTopic, !Ref AlarmTopicArn], [!Ref AlarmTopic]]

  Dashboard:
    Type: AWS::CloudWatch::Dashboard
    Properties:
      DashboardBody: !Sub |
        {"widgets": [
          {"type": "metric", "width": 12, "height": 6, "properties": {
            "title": "Pings", "region": "${AWS::Region}", "period": 60, "stat": "Sum", "metrics": [
              ["Fenceline", "pings_accepted", "Stack", "${AWS::StackName}"],
              ["Fenceline", "pings_refused", "Stack", "${AWS::StackName}"],
              ["Fenceline", "pings_late", "Stack", "${AWS::StackName}"],
              ["Fenceline", "pings_too_old", "Stack", "${AWS::StackName}"]]}},
          {"type": "metric", "width": 12, "height": 6, "properties": {
            "title": "Events and deliveries", "region": "${AWS::Region}", "period": 60, "stat": "Sum", "metrics": [
              ["Fenceline", "events", "Stack", "${AWS::StackName}"],
              ["Fenceline", "deliveries_succeeded", "Stack", "${AWS::StackName}"],
              ["Fenceline", "deliveries_retried", "Stack", "${AWS::StackName}"],
              ["Fenceline", "deliveries_failed", "Stack", "${AWS::StackName}"]]}},
          {"type": "metric", "width": 12, "height": 6, "properties": {
            "title": "Ping to webhook (ms)", "region": "${AWS::Region}", "period": 60, "stat": "p50", "metrics": [
              ["Fenceline", "webhook_delay_millis", "Stack", "${AWS::StackName}"],
              ["Fenceline", "webhook_delay_millis", "Stack", "${AWS::StackName}", {"stat": "p99"}]]}},
          {"type": "metric", "width": 12, "height": 6, "properties": {
            "title": "Stream lag (ms)", "region": "${AWS::Region}", "period": 60, "stat": "Maximum", "metrics": [
              ["AWS/Lambda", "IteratorAge", "FunctionName", "${EvaluateFunction}", {"label": "evaluate"}],
              ["AWS/Lambda", "IteratorAge", "FunctionName", "${DispatchFunction}", {"label": "dispatch"}]]}},
          {"type": "metric", "width": 12, "height": 6, "properties": {
            "title": "API", "region": "${AWS::Region}", "period": 60, "stat": "Sum", "metrics": [
              ["AWS/ApiGateway", "Count", "ApiId", "${Api}"],
              ["AWS/ApiGateway", "4xx", "ApiId", "${Api}"],
              ["AWS/ApiGateway", "5xx", "ApiId", "${Api}"]]}},
          {"type": "metric", "width": 12, "height": 6, "properties": {
            "title": "Queued webhooks", "region": "${AWS::Region}", "period": 60, "stat": "Maximum", "metrics": [
              ["AWS/SQS", "ApproximateNumberOfMessagesVisible", "QueueName", "${DeliveryQueue.QueueName}"],
              ["AWS/SQS", "ApproximateNumberOfMessagesNotVisible", "QueueName", "${DeliveryQueue.QueueName}"]]}},
          {"type": "metric", "width": 12, "height": 6, "properties": {
            "title": "Function errors", "region": "${AWS::Region}", "period": 60, "stat": "Sum", "metrics": [
              ["AWS/Lambda", "Errors", "FunctionName", "${IngestFunction}", {"label": "ingest"}],
              ["AWS/Lambda", "Errors", "FunctionName", "${EvaluateFunction}", {"label": "evaluate"}],
              ["AWS/Lambda", "Errors", "FunctionName", "${DispatchFunction}", {"label": "dispatch"}],
              ["AWS/Lambda", "Errors", "FunctionName", "${SendFunction}", {"label": "send"}],
              ["AWS/Lambda", "Errors", "FunctionName", "${SweepFunction}", {"label": "sweep"}],
              ["AWS/Lambda", "Errors", "FunctionName", "${AdminFunction}", {"label": "admin"}]]}},
          {"type": "metric", "width": 12, "height": 6, "properties": {
            "title": "Set aside or throttled", "region": "${AWS::Region}", "period": 60, "stat": "Sum", "metrics": [
              ["Fenceline", "records_parked", "Stack", "${AWS::StackName}"],
              ["Fenceline", "outboxes_taken", "Stack", "${AWS::StackName}"],
              ["Fenceline", "outboxes_held", "Stack", "${AWS::StackName}"],
              ["Fenceline", "enters_skipped", "Stack", "${AWS::StackName}"],
              ["AWS/Kinesis", "WriteProvisionedThroughputExceeded", "StreamName", "${PingStream}"],
              ["AWS/DynamoDB", "WriteThrottleEvents", "TableName", "${AssetsTable}"]]}}
        ]}

Outputs:
  ApiUrl:
    Description: The service's address, for FENCELINE_URL.
    Value: !Sub https://${Api}.execute-api.${AWS::Region}.${AWS::URLSuffix}
  AlarmTopic:
    Description: The SNS topic that alarms notify.
    Value: !Ref AlarmTopic
  # The command line finds the stack's resources by these.
  PingStream: {Value: !Ref PingStream}
  AssetsTable: {Value: !Ref AssetsTable}
  KeysTable: {Value: !Ref KeysTable}
  AuditTable: {Value: !Ref AuditTable}
  CataloguesTable: {Value: !Ref CataloguesTable}
  SubscriptionsTable: {Value: !Ref SubscriptionsTable}
  EventsTable: {Value: !Ref EventsTable}
  OccupancyTable: {Value: !Ref OccupancyTable}
  DeliveriesTable: {Value: !Ref DeliveriesTable}
  VisitsTable: {Value: !Ref VisitsTable}
  TracksTable: {Value: !Ref TracksTable}
  ProfilesTable: {Value: !Ref ProfilesTable}
  HeldOutboxesTable: {Value: !Ref HeldOutboxesTable}
  DataBucket: {Value: !Ref DataBucket}
  FailedBatchBucket: {Value: !Ref FailedBatchBucket}
  DeliveryQueue: {Value: !Ref DeliveryQueue}
  DeadLetterQueue: {Value: !Ref DeadLetterQueue}
