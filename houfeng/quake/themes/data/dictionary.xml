<Dictionary>
  <!-- Theme words. A theme counts its MainWord and every SameWord.
       Chinese matches anywhere, Simplified or Traditional; English matches whole words, in any inflection.
       A briefing names a theme by the first of its words that is in the briefing's language. -->
  <Word type="灾情">
    <Word>
      <MainWord>死亡</MainWord>
      <SameWord>遇难</SameWord> <SameWord>丧生</SameWord> <SameWord>罹难</SameWord> <SameWord>身亡</SameWord>
      <SameWord>死者</SameWord> <SameWord>丧命</SameWord> <SameWord>殒命</SameWord>
      <SameWord>deaths</SameWord> <SameWord>dead</SameWord> <SameWord>killed</SameWord>
      <SameWord>died</SameWord> <SameWord>fatalities</SameWord>
    </Word>
    <Word>
      <MainWord>受伤</MainWord>
      <SameWord>伤员</SameWord> <SameWord>伤者</SameWord> <SameWord>重伤</SameWord> <SameWord>轻伤</SameWord>
      <SameWord>负伤</SameWord>
      <SameWord>injuries</SameWord> <SameWord>wounded</SameWord>
    </Word>
    <Word>
      <MainWord>失踪</MainWord>
      <SameWord>失联</SameWord> <SameWord>下落不明</SameWord>
      <SameWord>missing</SameWord> <SameWord>unaccounted for</SameWord>
    </Word>
    <Word>
      <MainWord>伤亡</MainWord>
      <SameWord>死伤</SameWord>
      <SameWord>casualties</SameWord>
    </Word>
    <Word>
      <MainWord>被困</MainWord>
      <SameWord>被埋</SameWord> <SameWord>埋压</SameWord> <SameWord>受困</SameWord> <SameWord>压埋</SameWord>
      <SameWord>掩埋</SameWord>
      <SameWord>trapped</SameWord> <SameWord>buried</SameWord> <SameWord>stranded</SameWord>
    </Word>
    <Word>
      <MainWord>受灾</MainWord>
      <SameWord>affected</SameWord> <SameWord>homeless</SameWord>
    </Word>
    <Word>
      <MainWord>倒塌</MainWord>
      <SameWord>垮塌</SameWord> <SameWord>坍塌</SameWord> <SameWord>倒房</SameWord> <SameWord>夷为平地</SameWord>
      <SameWord>collapse</SameWord> <SameWord>flattened</SameWord> <SameWord>toppled</SameWord>
    </Word>
    <Word>
      <MainWord>损毁</MainWord>
      <SameWord>损坏</SameWord> <SameWord>受损</SameWord> <SameWord>毁坏</SameWord> <SameWord>破坏</SameWord>
      <SameWord>毁损</SameWord> <SameWord>震损</SameWord>
      <SameWord>damage</SameWord> <SameWord>destroyed</SameWord>
    </Word>
    <Word>
      <MainWord>开裂</MainWord>
      <SameWord>裂缝</SameWord> <SameWord>裂痕</SameWord>
      <SameWord>cracks</SameWord>
    </Word>
    <Word>
      <MainWord>危房</MainWord>
      <SameWord>危楼</SameWord>
      <SameWord>unsafe buildings</SameWord>
    </Word>
    <Word>
      <MainWord>废墟</MainWord>
      <SameWord>瓦砾</SameWord>
      <SameWord>rubble</SameWord> <SameWord>debris</SameWord> <SameWord>ruins</SameWord>
    </Word>
    <Word>
      <MainWord>经济损失</MainWord>
      <SameWord>财产损失</SameWord> <SameWord>损失</SameWord>
      <SameWord>economic loss</SameWord> <SameWord>property loss</SameWord>
    </Word>
    <Word>
      <MainWord>交通中断</MainWord>
      <SameWord>道路中断</SameWord> <SameWord>公路中断</SameWord> <SameWord>断道</SameWord> <SameWord>阻断</SameWord>
      <SameWord>停运</SameWord> <SameWord>封路</SameWord>
      <SameWord>blocked roads</SameWord> <SameWord>roads blocked</SameWord> <SameWord>road closure</SameWord>
      <SameWord>impassable</SameWord>
    </Word>
    <Word>
      <MainWord>停电</MainWord>
      <SameWord>断电</SameWord> <SameWord>电力中断</SameWord> <SameWord>供电中断</SameWord>
      <SameWord>power cut</SameWord> <SameWord>power outage</SameWord> <SameWord>blackout</SameWord>
      <SameWord>without power</SameWord>
    </Word>
    <Word>
      <MainWord>通信中断</MainWord>
      <SameWord>通讯中断</SameWord> <SameWord>信号中断</SameWord> <SameWord>基站退服</SameWord>
      <SameWord>communications down</SameWord> <SameWord>phone lines down</SameWord>
      <SameWord>network outage</SameWord>
    </Word>
    <Word>
      <MainWord>停水</MainWord>
      <SameWord>断水</SameWord> <SameWord>供水中断</SameWord>
      <SameWord>water cut</SameWord> <SameWord>without water</SameWord>
    </Word>
    <Word>
      <MainWord>停气</MainWord>
      <SameWord>燃气泄漏</SameWord> <SameWord>供气中断</SameWord>
      <SameWord>gas leak</SameWord>
    </Word>
    <Word>
      <MainWord>停课</MainWord>
      <SameWord>停学</SameWord>
      <SameWord>schools closed</SameWord> <SameWord>classes suspended</SameWord>
    </Word>
    <Word>
      <MainWord>火灾</MainWord>
      <SameWord>起火</SameWord> <SameWord>失火</SameWord>
      <SameWord>fires</SameWord> <SameWord>blaze</SameWord>
    </Word>
    <Word>
      <MainWord>爆炸</MainWord>
      <SameWord>explosion</SameWord>
    </Word>
    <Word>
      <MainWord>泄漏</MainWord>
      <SameWord>泄露</SameWord> <SameWord>危化品</SameWord>
      <SameWord>leak</SameWord> <SameWord>spill</SameWord> <SameWord>hazardous chemicals</SameWord>
    </Word>
    <Word>
      <MainWord>疫情</MainWord>
      <SameWord>传染病</SameWord> <SameWord>瘟疫</SameWord>
      <SameWord>epidemic</SameWord> <SameWord>outbreak</SameWord> <SameWord>infectious disease</SameWord>
    </Word>
    <Word>
      <MainWord>恐慌</MainWord>
      <SameWord>惊慌</SameWord>
      <SameWord>panic</SameWord>
    </Word>
    <Word>
      <MainWord>谣言</MainWord>
      <SameWord>传言</SameWord> <SameWord>辟谣</SameWord> <SameWord>造谣</SameWord> <SameWord>网传</SameWord> <SameWord>不实</SameWord>
      <SameWord>不属实</SameWord> <SameWord>虚假</SameWord> <SameWord>假消息</SameWord> <SameWord>编造</SameWord>
      <SameWord>捏造</SameWord> <SameWord>fake</SameWord> <SameWord>hoax</SameWord> <SameWord>debunk</SameWord>
      <SameWord>false</SameWord> <SameWord>untrue</SameWord>
      <SameWord>rumours</SameWord> <SameWord>rumors</SameWord> <SameWord>misinformation</SameWord>
    </Word>
  </Word>
  <Word type="灾区方面">
    <Word>
      <MainWord>震中</MainWord>
      <SameWord>震央</SameWord> <SameWord>震源</SameWord> <SameWord>depth</SameWord>
      <SameWord>epicentre</SameWord> <SameWord>epicenter</SameWord>
    </Word>
    <Word>
      <MainWord>震级</MainWord>
      <SameWord>magnitude</SameWord>
    </Word>
    <Word>
      <MainWord>烈度</MainWord>
      <SameWord>intensity</SameWord>
    </Word>
    <Word>
      <MainWord>震感</MainWord>
      <SameWord>摇晃</SameWord> <SameWord>晃动</SameWord>
      <SameWord>shaking</SameWord> <SameWord>tremor</SameWord>
    </Word>
    <Word>
      <MainWord>余震</MainWord>
      <SameWord>aftershocks</SameWord>
    </Word>
    <Word>
      <MainWord>断裂带</MainWord>
      <SameWord>断层</SameWord> <SameWord>地震带</SameWord>
      <SameWord>fault line</SameWord> <SameWord>fault zone</SameWord>
    </Word>
    <Word>
      <MainWord>地表破裂</MainWord>
      <SameWord>地裂</SameWord> <SameWord>地陷</SameWord> <SameWord>塌陷</SameWord>
      <SameWord>surface rupture</SameWord> <SameWord>subsidence</SameWord> <SameWord>sinkhole</SameWord>
    </Word>
    <Word>
      <MainWord>砂土液化</MainWord>
      <SameWord>液化</SameWord> <SameWord>砂涌</SameWord>
      <SameWord>liquefaction</SameWord>
    </Word>
    <Word>
      <MainWord>山体滑坡</MainWord>
      <SameWord>滑坡</SameWord> <SameWord>山崩</SameWord> <SameWord>走山</SameWord>
      <SameWord>landslides</SameWord> <SameWord>landslip</SameWord>
    </Word>
    <Word>
      <MainWord>塌方</MainWord>
      <SameWord>崩塌</SameWord> <SameWord>滚石</SameWord> <SameWord>落石</SameWord> <SameWord>飞石</SameWord>
      <SameWord>坍方</SameWord>
      <SameWord>rockfall</SameWord> <SameWord>falling rocks</SameWord>
    </Word>
    <Word>
      <MainWord>泥石流</MainWord>
      <SameWord>土石流</SameWord>
      <SameWord>mudslide</SameWord> <SameWord>debris flow</SameWord> <SameWord>mudflow</SameWord>
    </Word>
    <Word>
      <MainWord>堰塞湖</MainWord>
      <SameWord>barrier lake</SameWord> <SameWord>quake lake</SameWord>
    </Word>
    <Word>
      <MainWord>海啸</MainWord>
      <SameWord>tsunami</SameWord>
    </Word>
    <Word>
      <MainWord>雪崩</MainWord>
      <SameWord>avalanche</SameWord>
    </Word>
    <Word>
      <MainWord>洪水</MainWord>
      <SameWord>山洪</SameWord> <SameWord>溃坝</SameWord> <SameWord>决堤</SameWord>
      <SameWord>flood</SameWord> <SameWord>dam failure</SameWord>
    </Word>
    <Word>
      <MainWord>次生灾害</MainWord>
      <SameWord>地质灾害</SameWord> <SameWord>隐患点</SameWord>
      <SameWord>secondary hazards</SameWord> <SameWord>secondary disaster</SameWord>
      <SameWord>geological hazard</SameWord>
    </Word>
    <Word>
      <MainWord>降雨</MainWord>
      <SameWord>暴雨</SameWord> <SameWord>大雨</SameWord> <SameWord>中雨</SameWord> <SameWord>小雨</SameWord>
      <SameWord>阵雨</SameWord> <SameWord>雷雨</SameWord> <SameWord>降水</SameWord>
      <SameWord>rain</SameWord> <SameWord>rainfall</SameWord> <SameWord>downpour</SameWord>
      <SameWord>monsoon</SameWord>
    </Word>
    <Word>
      <MainWord>低温</MainWord>
      <SameWord>严寒</SameWord> <SameWord>寒潮</SameWord> <SameWord>降雪</SameWord> <SameWord>降温</SameWord>
      <SameWord>零下</SameWord>
      <SameWord>cold weather</SameWord> <SameWord>freezing</SameWord> <SameWord>snow</SameWord>
      <SameWord>sub-zero</SameWord>
    </Word>
    <Word>
      <MainWord>高温</MainWord>
      <SameWord>酷暑</SameWord>
      <SameWord>heat</SameWord> <SameWord>heatwave</SameWord>
    </Word>
    <Word>
      <MainWord>高海拔</MainWord>
      <SameWord>高原</SameWord> <SameWord>缺氧</SameWord>
      <SameWord>high altitude</SameWord> <SameWord>plateau</SameWord>
    </Word>
    <Word>
      <MainWord>重灾区</MainWord>
      <SameWord>极震区</SameWord> <SameWord>孤岛</SameWord>
      <SameWord>worst-hit</SameWord> <SameWord>hardest-hit</SameWord> <SameWord>cut off</SameWord>
    </Word>
    <Word>
      <MainWord>房屋</MainWord>
      <SameWord>民房</SameWord> <SameWord>住房</SameWord> <SameWord>农房</SameWord> <SameWord>楼房</SameWord>
      <SameWord>建筑物</SameWord> <SameWord>民居</SameWord>
      <SameWord>buildings</SameWord> <SameWord>houses</SameWord> <SameWord>homes</SameWord>
    </Word>
    <Word>
      <MainWord>学校</MainWord>
      <SameWord>校舍</SameWord> <SameWord>中学</SameWord> <SameWord>小学</SameWord> <SameWord>幼儿园</SameWord>
      <SameWord>教学楼</SameWord>
      <SameWord>schools</SameWord> <SameWord>kindergarten</SameWord>
    </Word>
    <Word>
      <MainWord>医院</MainWord>
      <SameWord>卫生院</SameWord> <SameWord>诊所</SameWord>
      <SameWord>hospitals</SameWord> <SameWord>clinic</SameWord>
    </Word>
    <Word>
      <MainWord>道路</MainWord>
      <SameWord>公路</SameWord> <SameWord>国道</SameWord> <SameWord>省道</SameWord> <SameWord>高速</SameWord>
      <SameWord>roads</SameWord> <SameWord>highway</SameWord> <SameWord>expressway</SameWord>
    </Word>
    <Word>
      <MainWord>桥梁</MainWord>
      <SameWord>大桥</SameWord> <SameWord>隧道</SameWord>
      <SameWord>bridges</SameWord> <SameWord>tunnel</SameWord>
    </Word>
    <Word>
      <MainWord>铁路</MainWord>
      <SameWord>列车</SameWord> <SameWord>火车</SameWord>
      <SameWord>railway</SameWord> <SameWord>rail line</SameWord>
    </Word>
    <Word>
      <MainWord>机场</MainWord>
      <SameWord>航班</SameWord>
      <SameWord>airport</SameWord> <SameWord>flights</SameWord>
    </Word>
    <Word>
      <MainWord>水库</MainWord>
      <SameWord>大坝</SameWord> <SameWord>水电站</SameWord>
      <SameWord>reservoir</SameWord> <SameWord>dam</SameWord> <SameWord>hydropower</SameWord>
    </Word>
    <Word>
      <MainWord>核电站</MainWord>
      <SameWord>核设施</SameWord>
      <SameWord>nuclear plant</SameWord> <SameWord>nuclear power</SameWord>
    </Word>
    <Word>
      <MainWord>电力</MainWord>
      <SameWord>电网</SameWord> <SameWord>供电</SameWord> <SameWord>变电站</SameWord>
      <SameWord>electricity</SameWord> <SameWord>power grid</SameWord> <SameWord>power supply</SameWord>
      <SameWord>substation</SameWord>
    </Word>
    <Word>
      <MainWord>通信</MainWord>
      <SameWord>通讯</SameWord> <SameWord>基站</SameWord> <SameWord>光缆</SameWord> <SameWord>手机信号</SameWord> <SameWord>phone lines</SameWord>
      <SameWord>communications</SameWord> <SameWord>telecoms</SameWord> <SameWord>base station</SameWord>
    </Word>
    <Word>
      <MainWord>文物</MainWord>
      <SameWord>古迹</SameWord> <SameWord>寺庙</SameWord>
      <SameWord>heritage</SameWord> <SameWord>temple</SameWord> <SameWord>monument</SameWord>
    </Word>
    <Word>
      <MainWord>游客</MainWord>
      <SameWord>景区</SameWord>
      <SameWord>tourists</SameWord> <SameWord>scenic area</SameWord>
    </Word>
    <Word>
      <MainWord>牲畜</MainWord>
      <SameWord>农田</SameWord> <SameWord>农作物</SameWord>
      <SameWord>livestock</SameWord> <SameWord>crops</SameWord> <SameWord>farmland</SameWord>
    </Word>
  </Word>
  <Word type="处置需求">
    <Word>
      <MainWord>应急响应</MainWord>
      <SameWord>级响应</SameWord> <SameWord>响应级别</SameWord> <SameWord>应急预案</SameWord> <SameWord>紧急状态</SameWord>
      <SameWord>emergency response</SameWord> <SameWord>state of emergency</SameWord>
    </Word>
    <Word>
      <MainWord>指挥部</MainWord>
      <SameWord>指挥中心</SameWord>
      <SameWord>command centre</SameWord> <SameWord>command center</SameWord>
      <SameWord>headquarters</SameWord>
    </Word>
    <Word>
      <MainWord>预警</MainWord>
      <SameWord>警报</SameWord>
      <SameWord>warning</SameWord> <SameWord>alert</SameWord>
    </Word>
    <Word>
      <MainWord>救援</MainWord>
      <SameWord>抢险</SameWord> <SameWord>驰援</SameWord>
      <SameWord>rescue</SameWord> <SameWord>rescuers</SameWord>
    </Word>
    <Word>
      <MainWord>搜救</MainWord>
      <SameWord>营救</SameWord> <SameWord>搜寻</SameWord> <SameWord>搜索</SameWord>
      <SameWord>search for survivors</SameWord> <SameWord>search and rescue</SameWord>
    </Word>
    <Word>
      <MainWord>获救</MainWord>
      <SameWord>救出</SameWord> <SameWord>生还</SameWord> <SameWord>幸存</SameWord>
      <SameWord>survivors</SameWord> <SameWord>pulled out</SameWord> <SameWord>found alive</SameWord>
    </Word>
    <Word>
      <MainWord>部队</MainWord>
      <SameWord>解放军</SameWord> <SameWord>武警</SameWord> <SameWord>官兵</SameWord> <SameWord>民兵</SameWord>
      <SameWord>军队</SameWord>
      <SameWord>troops</SameWord> <SameWord>soldiers</SameWord> <SameWord>army</SameWord>
      <SameWord>military</SameWord> <SameWord>armed police</SameWord>
    </Word>
    <Word>
      <MainWord>消防</MainWord>
      <SameWord>firefighters</SameWord> <SameWord>fire brigade</SameWord>
    </Word>
    <Word>
      <MainWord>公安</MainWord>
      <SameWord>民警</SameWord> <SameWord>警察</SameWord> <SameWord>交警</SameWord>
      <SameWord>police</SameWord>
    </Word>
    <Word>
      <MainWord>志愿者</MainWord>
      <SameWord>义工</SameWord>
      <SameWord>volunteers</SameWord>
    </Word>
    <Word>
      <MainWord>直升机</MainWord>
      <SameWord>运输机</SameWord> <SameWord>空投</SameWord> <SameWord>空运</SameWord>
      <SameWord>helicopters</SameWord> <SameWord>airlift</SameWord> <SameWord>airdrop</SameWord>
    </Word>
    <Word>
      <MainWord>无人机</MainWord>
      <SameWord>遥感</SameWord> <SameWord>卫星影像</SameWord>
      <SameWord>drones</SameWord> <SameWord>satellite images</SameWord>
    </Word>
    <Word>
      <MainWord>搜救犬</MainWord>
      <SameWord>生命探测仪</SameWord>
      <SameWord>sniffer dogs</SameWord> <SameWord>search dogs</SameWord> <SameWord>life detector</SameWord>
    </Word>
    <Word>
      <MainWord>大型机械</MainWord>
      <SameWord>挖掘机</SameWord> <SameWord>装载机</SameWord> <SameWord>推土机</SameWord> <SameWord>吊车</SameWord>
      <SameWord>heavy machinery</SameWord> <SameWord>excavator</SameWord> <SameWord>bulldozer</SameWord>
      <SameWord>crane</SameWord>
    </Word>
    <Word>
      <MainWord>医疗救治</MainWord>
      <SameWord>救治</SameWord> <SameWord>医疗队</SameWord> <SameWord>医护</SameWord> <SameWord>抢救</SameWord>
      <SameWord>手术</SameWord> <SameWord>急救</SameWord> <SameWord>救护车</SameWord>
      <SameWord>medical care</SameWord> <SameWord>medical team</SameWord> <SameWord>doctors</SameWord>
      <SameWord>ambulance</SameWord> <SameWord>surgery</SameWord> <SameWord>first aid</SameWord>
    </Word>
    <Word>
      <MainWord>药品</MainWord>
      <SameWord>医药</SameWord> <SameWord>医疗器械</SameWord> <SameWord>医疗物资</SameWord>
      <SameWord>medicine</SameWord> <SameWord>medical supplies</SameWord>
    </Word>
    <Word>
      <MainWord>献血</MainWord>
      <SameWord>血液</SameWord> <SameWord>血浆</SameWord>
      <SameWord>blood</SameWord>
    </Word>
    <Word>
      <MainWord>防疫</MainWord>
      <SameWord>消毒</SameWord> <SameWord>消杀</SameWord> <SameWord>疾控</SameWord>
      <SameWord>disease control</SameWord> <SameWord>disinfection</SameWord> <SameWord>sanitation</SameWord>
    </Word>
    <Word>
      <MainWord>心理援助</MainWord>
      <SameWord>心理疏导</SameWord> <SameWord>心理干预</SameWord> <SameWord>心理辅导</SameWord> <SameWord>心理咨询</SameWord>
      <SameWord>counselling</SameWord> <SameWord>counseling</SameWord>
      <SameWord>psychological support</SameWord>
    </Word>
    <Word>
      <MainWord>转移</MainWord>
      <SameWord>疏散</SameWord> <SameWord>撤离</SameWord>
      <SameWord>evacuation</SameWord> <SameWord>evacuees</SameWord> <SameWord>relocated</SameWord>
      <SameWord>displaced</SameWord>
    </Word>
    <Word>
      <MainWord>安置</MainWord>
      <SameWord>避难所</SameWord> <SameWord>避难场所</SameWord> <SameWord>收容</SameWord>
      <SameWord>shelter</SameWord> <SameWord>resettlement</SameWord>
    </Word>
    <Word>
      <MainWord>帐篷</MainWord>
      <SameWord>tents</SameWord>
    </Word>
    <Word>
      <MainWord>板房</MainWord>
      <SameWord>活动房</SameWord> <SameWord>过渡房</SameWord>
      <SameWord>prefab</SameWord> <SameWord>prefabricated</SameWord> <SameWord>temporary housing</SameWord>
    </Word>
    <Word>
      <MainWord>棉被</MainWord>
      <SameWord>棉衣</SameWord> <SameWord>棉大衣</SameWord> <SameWord>被褥</SameWord> <SameWord>毛毯</SameWord>
      <SameWord>衣被</SameWord> <SameWord>折叠床</SameWord> <SameWord>睡袋</SameWord>
      <SameWord>blankets</SameWord> <SameWord>quilts</SameWord> <SameWord>warm clothes</SameWord>
      <SameWord>sleeping bags</SameWord>
    </Word>
    <Word>
      <MainWord>取暖</MainWord>
      <SameWord>供暖</SameWord> <SameWord>火炉</SameWord> <SameWord>御寒</SameWord> <SameWord>保暖</SameWord>
      <SameWord>heaters</SameWord> <SameWord>stove</SameWord>
    </Word>
    <Word>
      <MainWord>食品</MainWord>
      <SameWord>食物</SameWord> <SameWord>粮食</SameWord> <SameWord>方便面</SameWord> <SameWord>大米</SameWord>
      <SameWord>口粮</SameWord> <SameWord>热饭</SameWord>
      <SameWord>food</SameWord> <SameWord>meals</SameWord> <SameWord>rations</SameWord>
    </Word>
    <Word>
      <MainWord>饮用水</MainWord>
      <SameWord>饮水</SameWord> <SameWord>矿泉水</SameWord> <SameWord>净水</SameWord> <SameWord>供水</SameWord>
      <SameWord>drinking water</SameWord> <SameWord>clean water</SameWord> <SameWord>bottled water</SameWord>
      <SameWord>water supply</SameWord>
    </Word>
    <Word>
      <MainWord>发电机</MainWord>
      <SameWord>发电车</SameWord> <SameWord>照明</SameWord>
      <SameWord>generators</SameWord> <SameWord>lighting</SameWord>
    </Word>
    <Word>
      <MainWord>燃油</MainWord>
      <SameWord>汽油</SameWord> <SameWord>柴油</SameWord> <SameWord>成品油</SameWord>
      <SameWord>fuel</SameWord> <SameWord>diesel</SameWord> <SameWord>petrol</SameWord>
    </Word>
    <Word>
      <MainWord>物资</MainWord>
      <SameWord>supplies</SameWord> <SameWord>relief goods</SameWord>
    </Word>
    <Word>
      <MainWord>急需</MainWord>
      <SameWord>紧缺</SameWord> <SameWord>短缺</SameWord> <SameWord>缺少</SameWord> <SameWord>缺乏</SameWord>
      <SameWord>告急</SameWord> <SameWord>亟需</SameWord>
      <SameWord>shortage</SameWord> <SameWord>urgently need</SameWord> <SameWord>in need of</SameWord>
      <SameWord>running out</SameWord>
    </Word>
    <Word>
      <MainWord>抢通</MainWord>
      <SameWord>抢修</SameWord> <SameWord>打通</SameWord> <SameWord>保通</SameWord>
      <SameWord>repairs</SameWord> <SameWord>reopened</SameWord> <SameWord>restored</SameWord>
    </Word>
    <Word>
      <MainWord>交通管制</MainWord>
      <SameWord>绿色通道</SameWord> <SameWord>生命通道</SameWord>
      <SameWord>traffic control</SameWord> <SameWord>lifeline</SameWord>
    </Word>
    <Word>
      <MainWord>排查</MainWord>
      <SameWord>评估</SameWord> <SameWord>鉴定</SameWord>
      <SameWord>assessment</SameWord> <SameWord>inspection</SameWord>
    </Word>
    <Word>
      <MainWord>救灾资金</MainWord>
      <SameWord>拨款</SameWord> <SameWord>下拨</SameWord> <SameWord>补助</SameWord> <SameWord>救助金</SameWord>
      <SameWord>抚恤</SameWord>
      <SameWord>relief funds</SameWord> <SameWord>subsidy</SameWord> <SameWord>compensation</SameWord>
    </Word>
    <Word>
      <MainWord>捐赠</MainWord>
      <SameWord>捐款</SameWord> <SameWord>捐助</SameWord> <SameWord>捐献</SameWord> <SameWord>募捐</SameWord>
      <SameWord>善款</SameWord> <SameWord>捐资</SameWord> <SameWord>捐物</SameWord>
      <SameWord>donations</SameWord> <SameWord>donor</SameWord> <SameWord>fundraising</SameWord>
    </Word>
    <Word>
      <MainWord>红十字</MainWord>
      <SameWord>慈善</SameWord> <SameWord>基金会</SameWord>
      <SameWord>Red Cross</SameWord> <SameWord>charity</SameWord>
    </Word>
    <Word>
      <MainWord>国际援助</MainWord>
      <SameWord>人道主义</SameWord>
      <SameWord>humanitarian</SameWord> <SameWord>aid</SameWord>
    </Word>
    <Word>
      <MainWord>保险</MainWord>
      <SameWord>理赔</SameWord>
      <SameWord>insurance</SameWord>
    </Word>
    <Word>
      <MainWord>复课</MainWord>
      <SameWord>复学</SameWord> <SameWord>恢复上课</SameWord>
      <SameWord>classes resume</SameWord> <SameWord>schools reopen</SameWord>
    </Word>
    <Word>
      <MainWord>复工</MainWord>
      <SameWord>复产</SameWord> <SameWord>恢复生产</SameWord>
      <SameWord>back to work</SameWord> <SameWord>production resumed</SameWord>
    </Word>
    <Word>
      <MainWord>重建</MainWord>
      <SameWord>reconstruction</SameWord> <SameWord>rebuild</SameWord>
    </Word>
    <Word>
      <MainWord>哀悼</MainWord>
      <SameWord>默哀</SameWord> <SameWord>悼念</SameWord> <SameWord>慰问电</SameWord>
      <SameWord>mourning</SameWord> <SameWord>condolences</SameWord>
    </Word>
  </Word>
</Dictionary>
